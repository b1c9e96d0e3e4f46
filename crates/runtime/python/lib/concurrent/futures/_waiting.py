"""The ways to wait for several futures."""

from __future__ import annotations

from collections import namedtuple

from _photofinish import Gates, assume, current_edition, just_made

import _steps
from _timeouts import deadline_after, patience, time_left, watch

from ._progress import ANNOUNCED, progress_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any

    from _photofinish import Contents

FIRST_COMPLETED = "FIRST_COMPLETED"
FIRST_EXCEPTION = "FIRST_EXCEPTION"
ALL_COMPLETED = "ALL_COMPLETED"
_ENOUGH = 1

DoneAndNotDoneFutures = namedtuple("DoneAndNotDoneFutures", ("done", "not_done"))


class _Waiter:
    """Collects futures in the order that they finish."""

    def __init__(self, futures: list[Any], enough: Callable[[list[Any]], bool]) -> None:
        self.enough = enough
        self.finished: list[Any] = []
        self.gates = Gates(futures[0], "Future", 0, self.contents)
        for future in futures:
            progress = progress_of(future)
            progress.gates.look()
            if progress.gates.open & ANNOUNCED:
                self.add(future)
            else:
                progress.listeners.append(self.add)

    def contents(self) -> Contents:
        return tuple(self.finished)

    def add(self, future: Any) -> None:
        self.finished.append(future)
        self.gates.set(_ENOUGH if self.enough(self.finished) else 0)

    def collect(self, method: str, timeout: float | None) -> list[Any]:
        woken = watch(self.gates, _ENOUGH, method, timeout)
        finished, self.finished = self.finished, []
        self.gates.set_quietly(0)
        for future in finished:
            progress_of(future).gates.note("wake", method)
        if not woken:
            self.gates.note("give-up", method)
        return finished


def _distinct(futures: Iterable[Any]) -> list[Any]:
    return list(dict.fromkeys(_steps.to_list(futures)))


def as_completed(fs: Iterable[Any], timeout: float | None = None) -> Iterator[Any]:
    return just_made(_as_completed(fs, timeout))


def _as_completed(fs: Iterable[Any], timeout: float | None) -> Iterator[Any]:
    deadline = deadline_after(timeout)
    futures = _distinct(fs)
    if not futures:
        return
    waiter = _Waiter(futures, bool)
    if len(waiter.finished) > 1:
        assume("set-order")
    total = unfinished = len(futures)
    # CPython lets go of each future as it gives it out.
    del fs, futures
    while unfinished:
        left = time_left(deadline)
        # Past its deadline, CPython does not look for any that have finished meanwhile.
        too_late = left == 0 and unfinished < total and current_edition()
        finished = [] if too_late else waiter.collect("as_completed", left)
        if not finished:
            raise TimeoutError(f"{unfinished} (of {total}) futures unfinished")
        if current_edition():
            # The step that returns into the caller's loop is coarse, so it must not be the wait's.
            progress_of(finished[0]).gates.look()
        unfinished -= len(finished)
        finished.reverse()
        while finished:
            yield finished.pop()


def wait(
    fs: Iterable[Any], timeout: float | None = None, return_when: str = ALL_COMPLETED
) -> DoneAndNotDoneFutures:
    futures = _distinct(fs)

    def enough(finished: list[Any]) -> bool:
        if return_when == FIRST_COMPLETED or len(finished) == len(futures):
            return True
        failures = (progress_of(future).exception is not None for future in finished)
        return return_when == FIRST_EXCEPTION and any(failures)

    if not futures or (return_when == ALL_COMPLETED and timeout is None):
        for progress in map(progress_of, futures):
            progress.gates.watch(ANNOUNCED, "wait")
            progress.gates.note("wake", "wait")
        done = set(futures)
    elif return_when in (FIRST_COMPLETED, FIRST_EXCEPTION, ALL_COMPLETED):
        done = set(_Waiter(futures, enough).collect("wait", patience(timeout)))
    else:
        # CPython only looks at the condition if it has to wait.
        done = set(_Waiter(futures, enough).collect("wait", 0))
        if len(done) < len(futures):
            raise ValueError(f"Invalid return condition: {return_when!r}")
    not_done = {future for future in futures if future not in done}
    if len(done) > 1 or len(not_done) > 1:
        assume("set-order")
    # The class's own `__new__` would take steps.
    return tuple.__new__(DoneAndNotDoneFutures, (done, not_done))
