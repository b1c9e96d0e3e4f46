"""What `multiprocessing` can do in one process. Its pool of threads is in `pool`."""

import posix

from _boot.refusals import PROCESSES, refusing

_ALONE = "A script cannot start processes here."


class ProcessError(Exception):
    __module__ = "multiprocessing.context"


class TimeoutError(ProcessError):
    __module__ = "multiprocessing.context"


class _MainProcess:
    name, pid, ident, daemon = "MainProcess", posix.getpid(), posix.getpid(), False

    def is_alive(self) -> bool:
        return True


_main_process = _MainProcess()


def current_process() -> _MainProcess:
    return _main_process


def parent_process() -> None:
    return None


def active_children() -> list[object]:
    return []


def cpu_count() -> int | None:
    return posix.cpu_count()


def freeze_support() -> None:
    """Only a frozen program on Windows needs it."""


__all__ = [
    "ProcessError",
    "TimeoutError",
    "active_children",
    "cpu_count",
    "current_process",
    "freeze_support",
    "parent_process",
]

for _reason, _names in {
    PROCESSES: "get_context get_start_method set_start_method",
    f"{_ALONE} Import it from multiprocessing.dummy, which uses threads.": """Barrier
        BoundedSemaphore Condition Event JoinableQueue Lock Manager Pool Process Queue RLock
        Semaphore Value""",
    f"{_ALONE} Use a list or a queue.Queue.": "Array Pipe SimpleQueue",
}.items():
    __all__ += _names.split()
    for _name in _names.split():
        _refused = refusing(f"multiprocessing.{_name}", _reason)
        globals()[_name] = type(_name, (), {"__new__": _refused})
