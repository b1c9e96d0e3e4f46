"""What a `ThreadPool`'s methods return. `_settle` is called within a step on the job's gates."""

from __future__ import annotations

from _collections import deque
from multiprocessing import TimeoutError

import _photofinish
from _photofinish import Gates, atomic

import _run
import _steps
from _calls import call
from _insides import glance, touch
from _timeouts import deadline_after, patience, time_left, watch

from ._works import DONE, Job, Works

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Self

    from _photofinish import Contents

    from ._works import Outcome

    type Callback = Callable[[Any], object]

_GenericAlias: Any = type(list[int])
_EARLY = "asks whether one of a ThreadPool's results is ready, which it can be later in CPython"


class ApplyResult:
    __module__ = "multiprocessing.pool"
    __class_getitem__: Any = classmethod(_GenericAlias)

    def __init__(
        self, works: Works, count: int, callback: Callback | None, on_error: Callback | None
    ) -> None:
        self._works = works
        self._gates = Gates(self, "Future", 0, self._contents)
        self._jobs = tuple(Job(self) for _ in range(count))
        self._callback, self._error_callback = callback, on_error
        # Only counted where there is a callback.
        self._left = count
        self._error: BaseException | None = None
        self._is_awaited = self._is_read = False
        self._values: list[Any] | None = None

    def _contents(self) -> Contents:
        """The script's end looks for exceptions that were never read, with no step for that."""
        if self._error is not None:
            return None
        return self._left, self._is_awaited, self._values

    def _unread_exception(self) -> BaseException | None:
        return None if self._is_read or self._error_callback else self._error

    def _settle(self, job: Job, outcome: Outcome) -> None:
        succeeded, value, worker = job.outcome = outcome
        if not succeeded:
            touch(self._gates)
            if self._error is None:
                self._error = value
                _run.failed_futures.append((self, worker))
        if self._callback or self._error_callback:
            touch(self._gates)
            self._left -= 1
            if not self._left:
                if self._error is None and self._callback:
                    call(self._callback, (self._value(),))
                elif self._error is not None and self._error_callback:
                    call(self._error_callback, (self._error,))
                job.gates.step()
        job.gates.set(DONE)

    def _returned(self) -> list[Any]:
        for job in self._jobs:
            glance(job.gates)
        return [job.outcome[1] for job in self._jobs if job.outcome]

    def _value(self) -> Any:
        return self._returned()[0]

    def _is_over(self) -> bool:
        for job in self._jobs:
            glance(job.gates)
            if not job.gates.open:
                return False
        return True

    def _wait(self, method: str, timeout: float | None) -> bool:
        deadline = deadline_after(timeout) if len(self._jobs) > 1 else None
        for job in self._jobs:
            if not watch(job.gates, DONE, "result", time_left(deadline) if deadline else timeout):
                job.gates.note("give-up", method)
                return False
        self._gates.step()
        self._is_awaited = True
        return True

    def ready(self) -> bool:
        self._gates.look()
        answer = self._is_over()
        if answer and not self._is_awaited:
            # A worker that delivers for itself does so before its next job. CPython's need not.
            works = self._works
            glance(works.admission)
            if len(works.results) > 1 and not (works.is_joined or self._callback):
                _photofinish.untracked(_EARLY)
        self._gates.note("read", "ready", answer)
        return answer

    def successful(self) -> bool:
        if not self.ready():
            raise ValueError(f"{self!r} not ready")
        if self._error is not None:
            self._is_read = True
        return self._error is None

    def wait(self, timeout: float | None = None) -> None:
        self._wait("wait", patience(timeout))

    def get(self, timeout: float | None = None) -> Any:
        if not self._wait("get", patience(timeout)):
            raise TimeoutError
        self._is_read = True
        value = self._value() if self._error is None else self._error
        self._gates.note("take", "get", value)
        if self._error is not None:
            raise self._error
        return value


class MapResult(ApplyResult):
    __module__ = "multiprocessing.pool"

    def _value(self) -> Any:
        if self._values is None:
            values = tuple(value for chunk in self._returned() for value in chunk)
            with atomic():
                self._values = _steps.to_list(values)
        return self._values


class IMapIterator:
    """Its jobs are a chain, which ends in one that is done with no outcome."""

    __module__ = "multiprocessing.pool"

    def __init__(self) -> None:
        self._gates = Gates(self, "Future", 0, self._contents)
        self._awaited = Job(self)
        self._is_exhausted = False

    def _contents(self) -> Contents:
        return self._awaited, self._is_exhausted

    def _settle(self, job: Job, outcome: Outcome) -> None:
        job.outcome = outcome
        job.gates.set(DONE)

    def _end(self, last: Job, count: int) -> None:
        last.gates.step()
        last.gates.set(DONE)

    def _is_over(self) -> bool:
        glance(self._gates)
        return self._is_exhausted

    def _next_outcome(self, timeout: float | None) -> Outcome | None:
        while True:
            self._gates.look()
            job = self._awaited
            if not watch(job.gates, DONE, "next", timeout):
                job.gates.note("give-up", "next")
                raise TimeoutError
            touch(self._gates)
            # Another thread may have taken it.
            if job is self._awaited:
                self._awaited = job.successor or job
                return job.outcome

    def __iter__(self) -> Self:
        return self

    def next(self, timeout: float | None = None) -> Any:
        outcome = self._next_outcome(patience(timeout))
        if outcome is None:
            self._is_exhausted = True
            raise StopIteration
        succeeded, value, _ = outcome
        self._gates.note("take", "next", value)
        if not succeeded:
            raise value
        return value

    __next__ = next


class IMapUnorderedIterator(IMapIterator):
    __module__ = "multiprocessing.pool"

    def __init__(self) -> None:
        self._arrivals: deque[Outcome] = deque()
        self._settled = 0
        self._count: int | None = None
        super().__init__()

    def _contents(self) -> Contents:
        return self._settled, self._count, self._is_exhausted, *self._arrivals

    def _update_gates(self) -> None:
        self._gates.set(DONE if self._arrivals or self._settled == self._count else 0)

    def _settle(self, job: Job, outcome: Outcome) -> None:
        self._arrivals.append(outcome)
        self._settled += 1
        self._update_gates()

    def _end(self, last: Job, count: int) -> None:
        self._gates.step()
        self._count = count
        self._update_gates()

    def _next_outcome(self, timeout: float | None) -> Outcome | None:
        if not watch(self._gates, DONE, "next", timeout):
            self._gates.note("give-up", "next")
            raise TimeoutError
        outcome: Outcome | None = self._arrivals.popleft() if self._arrivals else None
        self._update_gates()
        return outcome
