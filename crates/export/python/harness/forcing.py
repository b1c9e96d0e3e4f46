"""Makes one run, in a process of its own, and leaves a record of how it ended."""

import asyncio
import atexit
import contextlib
import gc
import importlib.util
import io
import json
import os
import socket
import sys
import threading
import time
import traceback
import types
from pathlib import Path
from typing import Any, NoReturn

from .baton import Baton, Runner
from .chance import share_chance
from .failures import catch_failures
from .paths import confine_paths
from .pauses import compiled, watch
from .plan import Ending, Finding, Plan
from .waits import replace, share_locks, share_threads, share_time


class Run:
    def __init__(self, finding: Finding, plan: Plan, path: str, record: Path) -> None:
        self.finding, self.path, self.record = finding, path, record
        texts = {path: ("", finding.script)} | {
            str(Path.cwd() / name): (name, text)
            for name, text in finding.files.items()
            if name.endswith(".py") and isinstance(text, str)
        }
        self.sources = {it: (*old, read_source(Path(it), old[1])) for it, old in texts.items()}
        may_not_end = finding.is_endless or finding.kind in ("hang", "deadlock")
        self.baton = Baton(plan, 4 * plan.length + (10**6 if may_not_end else 3 * 10**7), self.stop)

    def go(self, is_skewed: bool) -> NoReturn:
        baton, module = self.baton, types.ModuleType("__main__")
        code = compiled(self.sources[self.path][2], self.path)
        share_locks(baton)
        share_threads(baton, self.fail)
        share_time(baton, is_skewed, bool(self.finding.input))
        if self.finding.draws_values:
            share_chance(baton)
        self.report_unread = catch_failures(self.fail)
        confine_paths(str(self.record.parent))
        gc.disable()
        replace(os, cpu_count=lambda: 4, process_cpu_count=lambda: 4)
        replace(socket.socket, connect=refuse_network, connect_ex=refuse_network)
        replace(socket, getaddrinfo=refuse_network)
        sys.argv = ["script.py", *self.finding.arguments]
        sys.path[:0] = [os.path.abspath("../stand_ins"), os.getcwd()]
        sys.path.append(os.path.dirname(self.path))
        if "_urllib.py" in self.finding.stand_ins:
            __import__("_urllib")
        sys.modules["__main__"], module.__file__ = module, self.path
        watch(baton, self.sources)
        baton.give_way()
        try:
            if (body := eval(code, vars(module))) is not None:
                asyncio.run(body)  # It has `await` outside any function, as in a notebook.
        except BaseException as error:
            if not isinstance(error, SystemExit) or error.code not in (None, 0):
                self.fail(error)
        self.shut_down()

    def shut_down(self) -> NoReturn:
        main = self.baton.runners[0]
        for handler in reversed(vars(threading)["_threading_atexits"]):
            handler()
        replace(main.thread, is_alive=lambda: False)
        main.is_exiting = True
        # Newest first, since this is asked at every switch and the oldest have mostly ended.
        self.baton.wait(
            lambda: all(
                it is main or it.has_ended or it.thread.daemon
                for it in reversed(self.baton.runners)
            )
        )
        if self.finding.kind == "deadlock":
            time.sleep(0.001)  # Daemons get to where they stick.
        sys.unraisablehook = lambda it: it.exc_type is SystemExit or self.fail(it.exc_value)  # type: ignore[arg-type]
        atexit._run_exitfuncs()
        self.report_unread()
        self.stop("passes")

    def fail(self, error: BaseException) -> NoReturn:
        self.baton.outsiders.add(threading.get_ident())
        report = traceback.TracebackException.from_exception(error)
        report.stack[:] = [it for it in report.stack if it.filename != __file__]
        text = f"Exception in {threading.current_thread().name}:\n{''.join(report.format())}"
        self.end("fails", text, [self.line_of(report.stack)], type(error).__name__)

    def stop(self, kind: str) -> NoReturn:
        self.baton.outsiders.add(threading.get_ident())
        stuck = [it for it in self.baton.runners if not it.has_ended]
        if any(is_in_cycle(it) for it in stuck):
            kind = "deadlock"
        stacks = []
        for runner in stuck if kind != "passes" else ():
            frame = sys._current_frames()[runner.thread.ident or 0]
            stacks.append((runner.thread.name, traceback.extract_stack(frame)))
            tasks = asyncio.all_tasks(runner.loop) if runner.loop else ()
            stacks += sorted((it.get_name(), awaits_of(it.get_coro())) for it in tasks)
        text = ""
        for name, stack in stacks:
            ours = [
                at for at, it in enumerate(stack) if (it.filename, it.name) == (__file__, "run")
            ]
            stack[:] = [it for it in stack[min(ours, default=0) :] if it.filename != __file__]
            state = "is stuck" if kind == "deadlock" else "has not ended"
            text += f"{name} {state}:\n{''.join(stack.format()) or '  at the end of the script\n'}"
        self.end(kind, text, [self.line_of(stack) for _, stack in stacks])

    def line_of(self, stack: traceback.StackSummary) -> str:
        own = [
            (self.sources[it.filename][0], it.lineno) for it in stack if it.filename in self.sources
        ]
        return f"line {own[-1][1]} of {own[-1][0]}".removesuffix(" of ") if own else ""

    def end(self, kind: str, stacks: str, lines: list[str], exception: str = "") -> NoReturn:
        detours = [
            f"{self.finding.threads[stint.thread]} {why}"
            + (f" before it came to line {stint.before[0].line}" if stint.before else "")
            for stint, why in self.baton.detours
        ]
        ending = Ending(kind, stacks, lines, exception, next(iter(detours), ""))
        self.record.write_text(json.dumps(ending))
        for it in gc.get_objects() if kind == "passes" else ():
            if issubclass(type(it), io.IOBase):
                with contextlib.suppress(Exception):
                    it.flush()
        os._exit(0)


def read_source(path: Path, carried: str) -> str:
    data = path.read_bytes()
    return carried if data == carried.encode() else importlib.util.decode_source(data)


def refuse_network(*_: object, **__: object) -> NoReturn:
    raise OSError("no request is sent from a forced run")


def is_in_cycle(runner: Runner) -> bool:
    """Whether it waits for a lock whose holder waits in turn, and so on back to it."""
    chain = [runner]
    while chain[-1].deadline is None and (holder := chain[-1].holder()) and holder not in chain:
        chain.append(holder)
    return len(chain) > 1 and chain[-1].deadline is None and chain[-1].holder() is runner


def awaits_of(coroutine: Any) -> traceback.StackSummary:
    frames = []
    while frame := getattr(coroutine, "cr_frame", None):
        frames.append((frame, frame.f_lineno))
        coroutine = coroutine.cr_await
    return traceback.StackSummary.extract(frames)
