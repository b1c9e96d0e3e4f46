"""CPython's `concurrent.futures`, for threads."""

from _boot.refusals import PROCESSES, refusing

from ._base import (
    ALL_COMPLETED,
    FIRST_COMPLETED,
    FIRST_EXCEPTION,
    BrokenExecutor,
    CancelledError,
    Executor,
    Future,
    InvalidStateError,
    TimeoutError,
    as_completed,
    wait,
)
from .thread import ThreadPoolExecutor

__all__ = [
    "ALL_COMPLETED",
    "FIRST_COMPLETED",
    "FIRST_EXCEPTION",
    "BrokenExecutor",
    "CancelledError",
    "Executor",
    "Future",
    "InterpreterPoolExecutor",
    "InvalidStateError",
    "ProcessPoolExecutor",
    "ThreadPoolExecutor",
    "TimeoutError",
    "as_completed",
    "wait",
]


class ProcessPoolExecutor(Executor):
    __init__ = refusing("concurrent.futures.ProcessPoolExecutor", PROCESSES)


class InterpreterPoolExecutor(Executor):
    __init__ = refusing("concurrent.futures.InterpreterPoolExecutor", "Use a ThreadPoolExecutor.")
