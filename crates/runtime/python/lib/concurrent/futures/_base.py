"""Futures, and the ways to wait for several."""

import builtins

import _photofinish
from _photofinish import Gates, now

import _run
import _steps
from _calls import call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any, Self

FIRST_COMPLETED = "FIRST_COMPLETED"
FIRST_EXCEPTION = "FIRST_EXCEPTION"
ALL_COMPLETED = "ALL_COMPLETED"
PENDING = "PENDING"
RUNNING = "RUNNING"
CANCELLED = "CANCELLED"
CANCELLED_AND_NOTIFIED = "CANCELLED_AND_NOTIFIED"
FINISHED = "FINISHED"

TimeoutError = builtins.TimeoutError
# A cancelled future is done at once, but `wait` only hears of it when a worker gets to it.
_DONE, _ANNOUNCED = 1, 2
_GATES = {
    RUNNING: 0,
    CANCELLED: _DONE,
    CANCELLED_AND_NOTIFIED: _DONE | _ANNOUNCED,
    FINISHED: _DONE | _ANNOUNCED,
}
_GenericAlias: Any = type(list[int])


class Error(Exception):
    pass


class CancelledError(Error):
    pass


class InvalidStateError(Error):
    pass


class BrokenExecutor(RuntimeError):  # noqa: N818
    pass


def _deadline(timeout: float | None) -> float | None:
    return None if timeout is None else now() + timeout


def _left(deadline: float | None) -> float | None:
    return None if deadline is None else max(round(deadline - now(), 9), 0)


class Future:
    __class_getitem__: Any = classmethod(_GenericAlias)

    def __init__(self) -> None:
        self._gates = Gates(self, "Future")
        self._state = PENDING
        self._result: object = None
        self._exception: BaseException | None = None
        self._exception_read = False
        self._waiters: list[_Waiter] = []
        self._done_callbacks: list[Callable[[Future], object]] = []

    def __repr__(self) -> str:
        self._gates.look()
        return self._describe()

    def _describe(self) -> str:
        state = self._state.partition("_")[0].lower()
        if self._exception is not None:
            state += f" raised {type(self._exception).__name__}"
        elif self._state == FINISHED:
            state += f" returned {type(self._result).__name__}"
        return f"<{type(self).__name__} at {id(self):#x} state={state}>"

    def _move_to(self, state: str) -> None:
        self._state = state
        self._gates.set(_GATES[state])
        if _GATES[state] & _ANNOUNCED:
            for waiter in self._waiters:
                waiter.add(self)

    def _call_back(self, callbacks: Iterable[Callable[[Future], object]]) -> None:
        for callback in callbacks:
            try:
                call(callback, (self,))
            except Exception as error:
                _run.report(error)

    def _unread_exception(self) -> BaseException | None:
        return None if self._exception_read else self._exception

    def _answer(self, method: str, *states: str) -> bool:
        self._gates.look()
        answer = self._state in states
        self._gates.note("read", method, answer)
        return answer

    def cancelled(self) -> bool:
        return self._answer("cancelled", CANCELLED, CANCELLED_AND_NOTIFIED)

    def running(self) -> bool:
        return self._answer("running", RUNNING)

    def done(self) -> bool:
        return self._answer("done", CANCELLED, CANCELLED_AND_NOTIFIED, FINISHED)

    def cancel(self) -> bool:
        self._gates.look()
        if self._state != PENDING:
            cancelled = self._state not in (RUNNING, FINISHED)
            self._gates.note("read", "cancel", cancelled)
            return cancelled
        self._move_to(CANCELLED)
        self._gates.note("signal", "cancel", True)
        self._call_back(self._done_callbacks)
        return True

    def add_done_callback(self, fn: Callable[[Future], object]) -> None:
        self._gates.step()
        if self._gates.open & _DONE:
            self._call_back((fn,))
        else:
            self._done_callbacks.append(fn)
            self._gates.set(0)

    def _await(self, method: str, timeout: float | None) -> None:
        if not self._gates.watch(_DONE, method, None if timeout is None else max(timeout, 0)):
            self._gates.note("give-up", method)
            raise TimeoutError
        if self._state != FINISHED:
            raise CancelledError
        self._exception_read = True
        failed = self._exception is not None
        self._gates.note("take", method, self._exception if failed else self._result)

    def result(self, timeout: float | None = None) -> Any:
        self._await("result", timeout)
        if self._exception is not None:
            raise self._exception
        return self._result

    def exception(self, timeout: float | None = None) -> BaseException | None:
        self._await("exception", timeout)
        return self._exception

    def set_running_or_notify_cancel(self) -> bool:
        self._gates.step()
        return self._begin()

    def _begin(self) -> bool:
        if self._state not in (PENDING, CANCELLED):
            self._gates.set(self._gates.open)
            raise RuntimeError("Future in unexpected state")
        self._move_to(RUNNING if self._state == PENDING else CANCELLED_AND_NOTIFIED)
        return self._state == RUNNING

    def set_result(self, result: object) -> None:
        self._finish("set_result", result, None)

    def set_exception(self, exception: BaseException | None) -> None:
        self._finish("set_exception", None, exception)

    def _finish(self, method: str, result: object, exception: BaseException | None) -> None:
        self._gates.step()
        if self._gates.open & _DONE:
            raise InvalidStateError(f"{self._state}: {self._describe()}")
        self._result, self._exception = result, exception
        if exception is not None:
            _run.failed_futures.append((self, _photofinish.actor()))
        self._move_to(FINISHED)
        self._gates.note("signal", method, result if exception is None else exception)
        self._call_back(self._done_callbacks)


class _Waiter:
    """Collects futures in the order that they finish."""

    def __init__(self, futures: list[Future], enough: Callable[[list[Future]], bool]) -> None:
        self.enough = enough
        self.finished: list[Future] = []
        self.gates = Gates(futures[0], "Future")
        for future in futures:
            future._gates.look()
            if future._gates.open & _ANNOUNCED:
                self.add(future)
            else:
                future._waiters.append(self)

    def add(self, future: Future) -> None:
        self.finished.append(future)
        self.gates.set(_DONE if self.enough(self.finished) else 0)

    def collect(self, method: str, timeout: float | None) -> list[Future]:
        woken = self.gates.watch(_DONE, method, timeout)
        finished, self.finished = self.finished, []
        self.gates.set_quietly(0)
        for future in finished:
            future._gates.note("wake", method)
        if not woken:
            self.gates.note("give-up", method)
        return finished


def _distinct(futures: Iterable[Future]) -> list[Future]:
    return list(dict.fromkeys(_steps.to_list(futures)))


def as_completed(fs: Iterable[Future], timeout: float | None = None) -> Iterator[Future]:
    deadline = _deadline(timeout)
    futures = _distinct(fs)
    if not futures:
        return
    waiter = _Waiter(futures, bool)
    unfinished = len(futures)
    while unfinished:
        finished = waiter.collect("as_completed", _left(deadline))
        if not finished:
            raise TimeoutError(f"{unfinished} (of {len(futures)}) futures unfinished")
        unfinished -= len(finished)
        yield from finished


class DoneAndNotDoneFutures(tuple):  # type: ignore[type-arg]
    __slots__ = ()
    done = property(lambda self: self[0])
    not_done = property(lambda self: self[1])

    def __repr__(self) -> str:
        return f"DoneAndNotDoneFutures(done={self[0]!r}, not_done={self[1]!r})"


def wait(
    fs: Iterable[Future], timeout: float | None = None, return_when: str = ALL_COMPLETED
) -> DoneAndNotDoneFutures:
    futures = _distinct(fs)
    if return_when not in (FIRST_COMPLETED, FIRST_EXCEPTION, ALL_COMPLETED):
        raise ValueError(f"Invalid return condition: {return_when!r}")

    def enough(finished: list[Future]) -> bool:
        if return_when == FIRST_COMPLETED or len(finished) == len(futures):
            return True
        return return_when == FIRST_EXCEPTION and any(f._exception is not None for f in finished)

    if not futures or (return_when == ALL_COMPLETED and timeout is None):
        for future in futures:
            future._gates.watch(_ANNOUNCED, "wait")
            future._gates.note("wake", "wait")
        done = set(futures)
    else:
        done = set(_Waiter(futures, enough).collect("wait", _left(_deadline(timeout))))
    return DoneAndNotDoneFutures((done, {future for future in futures if future not in done}))


class Executor:
    def submit(self, fn: Callable[..., object], /, *args: object, **kwargs: object) -> Future:
        raise NotImplementedError

    def map(
        self,
        fn: Callable[..., object],
        *iterables: Iterable[object],
        timeout: float | None = None,
        chunksize: int = 1,
        buffersize: int | None = None,
    ) -> Iterator[Any]:
        if buffersize is not None and not isinstance(buffersize, int):
            raise TypeError("buffersize must be an integer or None")
        if buffersize is not None and buffersize < 1:
            raise ValueError("buffersize must be None or > 0")
        deadline = _deadline(timeout)
        rows = iter(_steps.rows(iterables))
        futures = []
        for args in rows:
            futures.append(self.submit(fn, *args))
            if len(futures) == buffersize:
                break

        def result_iterator() -> Iterator[Any]:
            try:
                while futures:
                    if buffersize and (args := next(rows, None)):
                        futures.append(self.submit(fn, *args))
                    result = futures[0].result(_left(deadline))
                    del futures[0]
                    yield result
            finally:
                for future in futures:
                    future.cancel()

        return result_iterator()

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        pass

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.shutdown(wait=True)
