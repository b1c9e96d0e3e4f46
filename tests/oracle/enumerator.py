"""Finds what a program can print on CPython, by running it under every schedule."""

import ast
import builtins
import collections
import gc
import io
import sys
import types
from typing import NamedTuple

from oracle import halfway, walking
from oracle.baton import Run
from oracle.generator import FILENAME
from oracle.pauses import Pauses
from oracle.walker import Walker


class Outcomes(NamedTuple):
    outputs: frozenset[str]
    # False if the cap was reached, so that there may be more.
    complete: bool
    runs: int


class DivergedError(Exception):
    """A replay met other decisions than the run that it came from."""


# How each form is rewritten, and what it then calls.
FORMS = {
    "plain": (lambda tree: tree, Walker),
    "walked": (walking.rewrite, Walker),
    "halfway": (halfway.rewrite, halfway.HalfwayWalker),
}


def outcomes(source, cap, form="plain", everywhere=False):
    rewrite, walker = FORMS[form]
    code = compile(rewrite(ast.parse(source)), FILENAME, "exec")
    main = sys.modules["__main__"]
    # A collection could close an earlier run's generator in the middle of this one.
    gc.disable()
    try:
        with Pauses(source, everywhere) as pauses:
            try:
                return search(code, walker, pauses, cap)
            except DivergedError:
                # The first search may have filled a cache in the library.
                return search(code, walker, pauses, cap)
    finally:
        sys.modules["__main__"] = main
        gc.enable()


def search(code, walker, pauses, cap):
    # Breadth first, so that a capped search has tried the schedules with the fewest switches.
    waiting = collections.deque([()])
    outputs, runs, dropped = set(), 0, False
    while waiting:
        run = Run(waiting.popleft())
        outputs.add(execute(code, walker(run), pauses, run))
        runs += 1
        room = cap - runs - len(waiting)
        dropped |= len(run.forks) > room
        waiting.extend((*run.schedule, fork) for fork in run.forks[:room])
        if runs % 256 == 0:
            gc.collect(0)
    return Outcomes(frozenset(outputs - {None}), not dropped, runs)


def execute(code, walker, pauses, run):
    """Gives what it printed, or None if the run is void."""
    output = io.StringIO()

    def load(name, *arguments):
        return run.threading if name == "threading" else __import__(name, *arguments)

    module = sys.modules["__main__"] = types.ModuleType("__main__")
    module.__builtins__ = vars(builtins) | {
        "__import__": load,
        "print": lambda *values, file=output, **options: print(*values, file=file, **options),
        walking.NAME: walker,
    }
    pauses.run = run
    try:
        exec(code, vars(module))
    finally:
        pauses.run = None
        pauses.direct.clear()
    if run.escaped:
        raise run.escaped
    if run.diverged or run.pending:
        raise DivergedError
    return None if walker.void else "\n".join(sorted(output.getvalue().splitlines()))
