"""Has each kind of waiting hand on the baton. Conditions, queues and pools stay CPython's own."""

import _thread
import asyncio
import builtins
import concurrent.futures.thread
import functools
import importlib
import logging
import math
import queue
import selectors
import sys
import threading
import time
import types
from collections.abc import Callable
from typing import Any

from .baton import SECOND, Baton, Runner, real_join


def replace(owner: object, **replacements: object) -> None:
    for name, replacement in replacements.items():
        setattr(owner, name, replacement)


def share_locks(baton: Baton) -> None:
    class Lock:
        def __init__(self) -> None:
            self._real, self._holder = _thread.allocate_lock(), baton.holder
            self.release, self.locked = self._real.release, self._real.locked

        def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
            if blocking and (timeout == -1 or timeout >= 0) and baton.is_mine():
                me = baton.holder
                me.holder = lambda: self._holder if self.locked() else None
                baton.wait(lambda: not self.locked(), None if timeout == -1 else timeout)
                me.holder, blocking, timeout = lambda: None, False, -1
            if is_taken := self._real.acquire(blocking, timeout):
                self._holder = baton.holder
            return is_taken

        __enter__ = acquire

        def __exit__(self, *_: object) -> None:
            self.release()

    class SimpleQueue(queue.SimpleQueue[Any]):
        def get(self, block: bool = True, timeout: float | None = None) -> Any:
            baton.wait(lambda: not self.empty(), timeout if block else 0)
            return super().get(False)

    replace(threading, Lock=Lock, _allocate_lock=Lock, _CRLock=None)
    replace(queue, SimpleQueue=SimpleQueue)
    replace(logging, _lock=threading.RLock())
    replace(concurrent.futures.thread, _global_shutdown_lock=Lock())
    # For the script, and for the lock of each module that is being imported.
    module = types.ModuleType("_thread")
    replace(module, **vars(_thread))
    replace(module, allocate_lock=Lock, allocate=Lock, LockType=Lock, RLock=threading.RLock)
    replace(importlib._bootstrap, _thread=module)
    sys.modules["_thread"] = module


def share_threads(baton: Baton, fail: Callable[[BaseException], object]) -> None:
    real_start = threading.Thread.start

    def start(thread: threading.Thread) -> None:
        runner = Runner(thread)

        def run() -> None:
            baton.take(runner)
            del vars(thread)["run"]
            vars(thread).update(own_run)
            try:
                thread.run()
            except SystemExit:
                pass
            except BaseException as error:
                fail(error)
            runner.has_ended = True
            baton.leaving.append(thread)
            baton.give_way()

        if thread.ident is not None or "_initialized" not in vars(thread):
            return real_start(thread)  # It raises the usual error.
        own_run = {name: it for name, it in vars(thread).items() if name == "run"}
        vars(thread)["run"] = run
        baton.outsiders.add(_thread.get_ident())
        real_start(thread)
        baton.outsiders.clear()
        return baton.runners.append(runner)

    def join(thread: threading.Thread, timeout: float | None = None) -> None:
        runner = next((it for it in baton.runners if it.thread is thread), baton.holder)
        if runner is baton.holder:
            return real_join(thread)  # It raises the usual error.
        baton.wait(lambda: runner.has_ended or runner.is_exiting, timeout)
        return None

    def start_bare(function: Callable[..., object], args: Any, kwargs: Any = None) -> int | None:
        thread = threading.Thread(None, function, "Dummy", args, kwargs, daemon=True)
        thread.start()
        return thread.ident

    replace(threading.Thread, start=start, join=join)
    replace(sys.modules["_thread"], start_new_thread=start_bare)


def share_time(baton: Baton, is_skewed: bool, has_input: bool) -> None:
    """The clock is virtual, so sleeping takes no time. It begins at noon on 1 January 2025."""
    readings = [0, 0]

    def read(start: int, unit: int) -> float:
        # Each reading is later than the last. Those that set deadlines hardly so.
        caller = sys._getframe(1).f_globals.get("__name__", "").partition(".")[0]
        is_timer = caller in ("asyncio", "concurrent", "queue", "threading")
        readings[is_timer] += 1 if is_timer else 1000
        now = baton.clock + readings[is_timer]
        if is_skewed and not is_timer:
            now += baton.clock // 2 + readings[0] * 11_111 + 3671 * SECOND
        return start * SECOND + now if unit == 1 else (start * SECOND + now) / unit

    def sleep(seconds: float) -> None:
        real_sleep(min(seconds, 0))
        baton.turns += 1
        baton.wait(lambda: False, seconds)

    def select(selector: Any, timeout: float | None = None, *, real: Any) -> Any:
        baton.holder.loop = asyncio._get_running_loop()
        baton.wait(lambda: real(selector, 0), timeout and math.ceil(timeout * 1e6 - 0.01) / 1e6)
        return real(selector, 0)

    def ask(prompt: object = "", /) -> str:
        is_typed = sys.stdin is sys.__stdin__
        print(prompt, end="")
        sleep(2.505 * is_typed)
        return real_input() if has_input or not is_typed else ""

    real_sleep, real_input = time.sleep, input
    for name, start in ("time", 1_735_732_800), ("monotonic", 100_000), ("perf_counter", 100_000):
        setattr(time, name, functools.partial(read, start, SECOND))
        setattr(time, f"{name}_ns", functools.partial(read, start, 1))
    replace(time, sleep=sleep)
    replace(threading, _time=time.monotonic)
    replace(queue, time=time.monotonic)
    replace(builtins, input=ask)
    for selector in {
        selectors.DefaultSelector,
        getattr(selectors, "PollSelector", selectors.SelectSelector),
    }:
        replace(selector, select=functools.partialmethod(select, real=selector.select))
    # The version in C would read the real clock.
    sys.modules.pop("datetime", None)
    sys.modules["_datetime"] = None  # type: ignore[assignment]
