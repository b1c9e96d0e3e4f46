"""Catches the exceptions that CPython would only log, or would leave unread in a future."""

import asyncio
import concurrent.futures
import gc
import itertools
import multiprocessing.pool
import sys
import unittest
from collections.abc import Callable
from typing import Any

from .waits import replace


def after(owner: type, name: str, note: Callable[[Any], object]) -> None:
    def method(it: object, *args: object, **named: object) -> object:
        try:
            return real(it, *args, **named)
        finally:
            note(it)

    real = getattr(owner, name)
    setattr(owner, name, method)


def catch_failures(fail: Callable[[BaseException], object]) -> Callable[[], None]:
    """Gives what to call at the script's end."""
    future, result = concurrent.futures.Future, multiprocessing.pool.ApplyResult
    failed, serials = dict[Any, BaseException](), itertools.count()

    def note_result(it: Any) -> None:
        if it.ready() and not it._success and not it._error_callback:
            failed[it] = it._value

    def report_unread() -> None:
        for it in gc.get_objects():
            if issubclass(type(it), asyncio.Future) and it._log_traceback:
                fail(it.exception())
        for it, error in failed.items():
            if not vars(it).get("_is_read"):
                fail(error)

    def fail_now(*_: object) -> None:
        fail(sys.exception() or AssertionError())

    def log_in_loop(_: object, context: dict[str, Any]) -> None:
        if "exception" in context:
            fail(context["exception"])

    after(future, "set_exception", lambda it: failed.setdefault(it, it._exception))
    after(result, "_set", note_result)
    after(multiprocessing.pool.MapResult, "_set", note_result)
    for name in "result", "exception":
        after(future, name, lambda it: replace(it, _is_read=it.done()))
    for name in "get", "successful":
        after(result, name, lambda it: replace(it, _is_read=it.ready()))
    # The order of a set of futures would otherwise depend on their addresses.
    replace(future, __hash__=lambda it: it.__dict__.setdefault("_serial", -next(serials)))
    replace(concurrent.futures._base.LOGGER, exception=fail_now)
    replace(asyncio.BaseEventLoop, default_exception_handler=log_in_loop)
    replace(unittest.TestResult, addError=fail_now, addFailure=fail_now)
    return report_unread
