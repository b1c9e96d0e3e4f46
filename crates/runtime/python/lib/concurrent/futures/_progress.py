"""The state of a future. It is kept apart, so that no name of a subclass can clash with it."""

import _photofinish
from _photofinish import Gates

import _run
from _boot.refusals import refuse
from _calls import call
from _timeouts import patience, watch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    from _photofinish import Contents

PENDING = "PENDING"
RUNNING = "RUNNING"
CANCELLED = "CANCELLED"
CANCELLED_AND_NOTIFIED = "CANCELLED_AND_NOTIFIED"
FINISHED = "FINISHED"

# A cancelled future is done at once, but `wait` only hears of it when a worker gets to it.
DONE, ANNOUNCED = 1, 2
_GATES = {
    PENDING: 0,
    RUNNING: 0,
    CANCELLED: DONE,
    CANCELLED_AND_NOTIFIED: DONE | ANNOUNCED,
    FINISHED: DONE | ANNOUNCED,
}


class Error(Exception):
    pass


class CancelledError(Error):
    pass


class InvalidStateError(Error):
    pass


class Progress:
    """Methods that are given the `future` work within the current step."""

    def __init__(self, future: object) -> None:
        self.gates = Gates(future, "Future", 0, self.contents)
        self.state = PENDING
        self.result: object = None
        self.exception: BaseException | None = None
        self.exception_read = False
        # Each is told of the future when it is announced.
        self.listeners: list[Callable[[Any], None]] = []
        self.callbacks: list[Callable[[Any], object]] = []

    def contents(self) -> Contents:
        """The script's end looks for exceptions that were never read, with no step for that."""
        if self.exception is not None:
            return None
        return self.state, self.result, tuple(self.listeners), tuple(self.callbacks)

    def answer(self, method: str, *states: str) -> bool:
        self.gates.look()
        answer = self.state in states
        self.gates.note("read", method, answer)
        return answer

    def wait(self, method: str, timeout: float | None) -> None:
        if not watch(self.gates, DONE, method, patience(timeout)):
            self.gates.note("give-up", method)
            raise TimeoutError
        if self.state != FINISHED:
            raise CancelledError
        self.exception_read = True
        self.gates.note("take", method, self.result if self.exception is None else self.exception)

    def _unread_exception(self) -> BaseException | None:
        return None if self.exception_read else self.exception

    def describe(self, future: object) -> str:
        state = self.state.partition("_")[0].lower()
        if self.state == FINISHED and self.exception is not None:
            state += f" raised {type(self.exception).__name__}"
        elif self.state == FINISHED:
            state += f" returned {type(self.result).__name__}"
        return f"<{type(future).__name__} at {id(future):#x} state={state}>"

    def force(self, state: object) -> None:
        """The script sets `_state`. CPython would wake nobody, which gates cannot express."""
        if type(state) is not str or state not in _GATES:
            refuse("Changing Future._state", "CPython's class uses that name itself. Rename it.")
        _photofinish.untracked_if_concurrent("sets a future's _state while threads are running")
        self.state = state
        self.gates.set(_GATES[state])

    def _move_to(self, future: object, state: str) -> None:
        self.state = state
        self.gates.set(_GATES[state])
        if _GATES[state] & ANNOUNCED:
            for listener in self.listeners:
                listener(future)
            self.listeners.clear()

    def call_back(self, future: object, callbacks: Iterable[Callable[[Any], object]]) -> None:
        for callback in callbacks:
            try:
                call(callback, (future,))
            except Exception as error:
                _run.report(error)

    def cancel(self, future: object) -> bool:
        if self.state != PENDING:
            cancelled = self.state not in (RUNNING, FINISHED)
            self.gates.note("read", "cancel", cancelled)
            return cancelled
        self._move_to(future, CANCELLED)
        self.gates.note("signal", "cancel", True)
        self.call_back(future, self.callbacks)
        return True

    def begin(self, future: object) -> bool:
        if self.state not in (PENDING, CANCELLED):
            self.gates.set(self.gates.open)
            raise RuntimeError("Future in unexpected state")
        self._move_to(future, RUNNING if self.state == PENDING else CANCELLED_AND_NOTIFIED)
        return self.state == RUNNING

    def finish(
        self, future: object, method: str, result: object, exception: BaseException | None
    ) -> None:
        if self.gates.open & DONE:
            raise InvalidStateError(f"{self.state}: {self.describe(future)}")
        if method == "set_result":
            self.result = result
        else:
            self.exception = exception
            _run.failed_futures.append((self, _photofinish.actor()))
        self._move_to(future, FINISHED)
        self.gates.note("signal", method, result if exception is None else exception)
        self.call_back(future, self.callbacks)


def progress_of(future: Any) -> Progress:
    try:
        return future._Future__progress  # type: ignore[no-any-return]
    except AttributeError:
        pass
    if hasattr(type(future), "_condition") or "_condition" in getattr(future, "__dict__", ()):
        refuse("A future that Future.__init__ did not set up", "Call it first.")
    # This is what CPython trips over, as when it is given an asyncio task.
    raise AttributeError(f"'{type(future).__name__}' object has no attribute '_condition'")
