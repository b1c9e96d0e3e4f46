"""Futures and executors."""

from __future__ import annotations

import builtins

from _photofinish import current_edition, just_made

import _steps
from _insides import View, glance, seal, touch
from _timeouts import deadline_after, time_left

from ._progress import (
    CANCELLED,
    CANCELLED_AND_NOTIFIED,
    DONE,
    FINISHED,
    PENDING,
    RUNNING,
    CancelledError,
    Error,
    InvalidStateError,
    Progress,
    progress_of,
)
from ._waiting import (
    ALL_COMPLETED,
    FIRST_COMPLETED,
    FIRST_EXCEPTION,
    DoneAndNotDoneFutures,
    as_completed,
    wait,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any, Literal, Self

__all__ = [
    "ALL_COMPLETED",
    "CANCELLED",
    "CANCELLED_AND_NOTIFIED",
    "FINISHED",
    "FIRST_COMPLETED",
    "FIRST_EXCEPTION",
    "PENDING",
    "RUNNING",
    "BrokenExecutor",
    "CancelledError",
    "DoneAndNotDoneFutures",
    "Error",
    "Executor",
    "Future",
    "InvalidStateError",
    "TimeoutError",
    "as_completed",
    "wait",
]

for _part in (CancelledError, DoneAndNotDoneFutures, Error, InvalidStateError, as_completed, wait):
    _part.__module__ = __name__

TimeoutError = builtins.TimeoutError
_GenericAlias: Any = type(list[int])


class BrokenExecutor(RuntimeError):  # noqa: N818
    pass


def _field(name: str) -> Any:
    """A private attribute that scripts use. They have already taken the step."""

    def read(future: Future) -> Any:
        progress = progress_of(future)
        glance(progress.gates)
        progress.exception_read |= name == "exception"
        return getattr(progress, name)

    def write(future: Future, value: object) -> None:
        progress = progress_of(future)
        touch(progress.gates)
        if name == "state":
            progress.force(value)
        else:
            setattr(progress, name, value)

    return property(read, write)


class Future:
    __class_getitem__: Any = classmethod(_GenericAlias)
    _state, _result, _exception = map(_field, ("state", "result", "exception"))

    def __init__(self) -> None:
        self.__progress = Progress(self)

    def __repr__(self) -> str:
        self.__progress.gates.look()
        return self.__progress.describe(self)

    @property
    def _done_callbacks(self) -> View:
        progress = self.__progress
        return View("Future._done_callbacks", progress.gates, lambda: progress.callbacks)

    def cancelled(self) -> bool:
        return self.__progress.answer("cancelled", CANCELLED, CANCELLED_AND_NOTIFIED)

    def running(self) -> bool:
        return self.__progress.answer("running", RUNNING)

    def done(self) -> bool:
        return self.__progress.answer("done", CANCELLED, CANCELLED_AND_NOTIFIED, FINISHED)

    def cancel(self) -> bool:
        self.__progress.gates.look()
        return self.__progress.cancel(self)

    def add_done_callback(self, fn: Callable[[Future], object]) -> None:
        progress = self.__progress
        progress.gates.step()
        if progress.gates.open & DONE:
            progress.call_back(self, (fn,))
        else:
            progress.callbacks.append(fn)
            progress.gates.set(0)

    def result(self, timeout: float | None = None) -> Any:
        progress = self.__progress
        progress.wait("result", timeout)
        if progress.exception is not None:
            raise progress.exception
        return progress.result

    def exception(self, timeout: float | None = None) -> BaseException | None:
        self.__progress.wait("exception", timeout)
        return self.__progress.exception

    def set_running_or_notify_cancel(self) -> bool:
        self.__progress.gates.step()
        return self.__progress.begin(self)

    def set_result(self, result: object) -> None:
        self.__progress.gates.step()
        self.__progress.finish(self, "set_result", result, None)

    def set_exception(self, exception: BaseException | None) -> None:
        self.__progress.gates.step()
        self.__progress.finish(self, "set_exception", None, exception)


seal(Future, "_condition _done_callbacks _exception _invoke_callbacks _result _state _waiters")


def _take_result(awaited: list[Future], timeout: float | None) -> Any:
    """Once it has a result, nothing but the script holds that or its future."""
    result = awaited[0].result(timeout)
    awaited.clear()
    return result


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
        deadline = deadline_after(timeout)
        rows = iter(_steps.rows(iterables))
        futures = []
        for args in rows:
            futures.append(self.submit(fn, *args))
            if len(futures) == buffersize:
                break

        # Holding the executor without need would keep a dropped pool's workers alive.
        submit = self.submit if buffersize else None

        def result_iterator() -> Iterator[Any]:
            awaited: list[Future] = []
            futures.reverse()
            try:
                while futures:
                    if submit and (args := next(rows, None)):
                        futures.insert(0, submit(fn, *args))
                    awaited.append(futures.pop())
                    yield _take_result(awaited, time_left(deadline))
            finally:
                # CPython works back from the last, so none that it cancels is overtaken.
                if len(futures) > 1 and not current_edition():
                    futures.reverse()
                for future in (*awaited, *futures):
                    future.cancel()

        return just_made(result_iterator())

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        pass

    def __enter__(self) -> Self:
        return self

    def __exit__(self, exc_type: object, exc_val: object, exc_tb: object) -> Literal[False]:
        self.shutdown(wait=True)
        return False
