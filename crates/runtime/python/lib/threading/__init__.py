"""CPython's `threading`, modelled directly so that each operation is one step, or two to wait."""

from __future__ import annotations

from _thread import TIMEOUT_MAX, get_native_id, stack_size
from _thread import _local as local

import _photofinish
from _photofinish import Lock, get_ident

import _run
from _boot.refusals import INSPECTION, refuse

from ._barrier import Barrier, BrokenBarrierError
from ._signals import BoundedSemaphore, Condition, Event, Semaphore
from ._threads import ExceptHookArgs, Thread, Timer, current_thread, excepthook
from ._threads import _DummyThread as _DummyThread
from ._threads import _MainThread as _MainThread

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "TIMEOUT_MAX",
    "Barrier",
    "BoundedSemaphore",
    "BrokenBarrierError",
    "Condition",
    "Event",
    "ExceptHookArgs",
    "Lock",
    "RLock",
    "Semaphore",
    "Thread",
    "ThreadError",
    "Timer",
    "active_count",
    "current_thread",
    "enumerate",
    "excepthook",
    "get_ident",
    "get_native_id",
    "getprofile",
    "gettrace",
    "local",
    "main_thread",
    "setprofile",
    "setprofile_all_threads",
    "settrace",
    "settrace_all_threads",
    "stack_size",
]

for _part in (
    *(Barrier, BoundedSemaphore, BrokenBarrierError, Condition, Event, Semaphore),
    *(Thread, Timer, _DummyThread, _MainThread, current_thread),
):
    _part.__module__ = __name__

ThreadError = RuntimeError
__excepthook__ = excepthook


def RLock(*args: object, **kwargs: object) -> _photofinish.RLock:  # noqa: N802
    if args or kwargs:
        _run.warn("Passing arguments to RLock is deprecated and will be removed in 3.15", 3)
    return _photofinish.RLock()


def main_thread() -> Thread:
    return _run.main_thread  # type: ignore[no-any-return]


def enumerate() -> list[Any]:
    """The main thread is listed even after it has ended, as in CPython."""
    main = _run.main_thread
    living: list[Any] = _photofinish.living()
    _run.depend_on_pool_lifetimes("asked")
    if _run.pools:
        _photofinish.depend_on_workers()
    listed = (each for each in living if type(each) is not _DummyThread or each._is_listed())
    return [main, *(thread for thread in listed if thread is not main)]


def active_count() -> int:
    return len(enumerate())


def currentThread() -> Thread:  # noqa: N802
    _run.deprecated("currentThread", "use current_thread()")
    return current_thread()


def activeCount() -> int:  # noqa: N802
    _run.deprecated("activeCount", "use active_count()")
    return active_count()


def gettrace() -> None:
    return None


def settrace(func: object) -> None:
    if func is not None:
        refuse("threading.settrace()", INSPECTION)


def setprofile(func: object) -> None:
    if func is not None:
        refuse("threading.setprofile()", INSPECTION)


getprofile = gettrace
settrace_all_threads = settrace
setprofile_all_threads = setprofile
