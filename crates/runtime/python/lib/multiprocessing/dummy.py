"""The names of `multiprocessing`, for threads. This module is instrumented."""

import sys
import threading
from builtins import dict as dict
from builtins import list as list
from queue import Queue
from threading import Barrier, BoundedSemaphore, Condition, Event, Lock, RLock, Semaphore
from types import SimpleNamespace

from _boot.refusals import refusing

from . import freeze_support
from ._works import DummyProcess
from .pool import ThreadPool

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from types import ModuleType

__all__ = [
    "Barrier",
    "BoundedSemaphore",
    "Condition",
    "Event",
    "JoinableQueue",
    "Lock",
    "Manager",
    "Pipe",
    "Pool",
    "Process",
    "Queue",
    "RLock",
    "Semaphore",
    "active_children",
    "current_process",
    "freeze_support",
]

Process = DummyProcess
JoinableQueue = Queue
current_process = threading.current_thread
Array = refusing("multiprocessing.dummy.Array", "Use a list.")
Pipe = refusing("multiprocessing.dummy.Pipe", "Use a Queue for each direction.")


class Namespace(SimpleNamespace):
    pass


class Value:
    def __init__(self, typecode: object, value: object, lock: bool = True) -> None:
        self._typecode = typecode
        self.value = value

    def __repr__(self) -> str:
        return f"<{type(self).__name__}({self._typecode!r}, {self.value!r})>"


def active_children() -> list[DummyProcess]:
    me = current_process()
    return [it for it in threading.enumerate() if isinstance(it, Process) and it._parent is me]


def Manager() -> ModuleType:  # noqa: N802
    return sys.modules[__name__]


def shutdown() -> None:
    """The manager is this module, and has nothing to stop."""


def Pool(  # noqa: N802
    processes: int | None = None,
    initializer: Callable[..., object] | None = None,
    initargs: Iterable[object] = (),
) -> ThreadPool:
    return ThreadPool(processes, initializer, initargs)
