"""Time frontrun's exhaustive search of one script, and print the seconds or why there are none.

Run it as `frontrun python script_baseline.py SCRIPT SECONDS`. frontrun wants a function for each
thread, so the script is run as far as its first `join` with threads that only note their targets.
"""

import contextlib
import functools
import io
import json
import logging
import os
import runpy
import signal
import sys
import time
from collections.abc import Callable
from typing import Any
from unittest import mock

import frontrun

Targets = list[Callable[[], object]]


class Joined(BaseException):
    pass


def targets_of(script: str) -> Targets:
    targets: Targets = []

    def note(target: Callable[..., object], args: tuple[object, ...] = (), **_: object) -> Any:
        targets.append(functools.partial(target, *args))
        return mock.Mock(**{"join.side_effect": Joined})

    logging.root.handlers.clear()
    with mock.patch("threading.Thread", note), contextlib.suppress(Joined):
        runpy.run_path(script, run_name="__main__")
    return targets


def finish(result: float | str) -> None:
    os.write(1, json.dumps(result).encode() + b"\n")
    os._exit(0)


def main(script: str, seconds: str) -> None:
    with open(script) as file:
        if "ThreadPoolExecutor" in file.read():
            finish("not comparable")
    signal.signal(signal.SIGALRM, lambda *_: finish(f"over {seconds} s"))
    signal.alarm(int(seconds))
    sys.stdout = sys.stderr = io.StringIO()
    count, began = len(targets_of(script)), time.perf_counter()
    result = frontrun.explore(
        setup=lambda: targets_of(script),
        workers=[lambda targets, at=at: targets[at]() for at in range(count)],
        invariant=lambda _: True,
        preemption_bound=None,
        reproduce_on_failure=0,
        detect_io=False,
    )
    finish(time.perf_counter() - began if result.property_holds else "reports a bug")


if __name__ == "__main__":
    main(*sys.argv[1:])
