"""`check` and `run_with_schedule`: assertions whose failure tells the story."""

import json
import os
import re
import sys
import textwrap
from collections.abc import Collection
from pathlib import Path
from typing import Literal, get_args

from . import _command
from ._report import Report, Verdict
from ._schedules import Schedule

Source = str | os.PathLike[str]
Ending = Literal["passes", "fails", "deadlock", "hang", "varies", "timing", "error"]


class _Reported(Exception):  # noqa: N818
    def __init__(self, message: str, report: Report) -> None:
        super().__init__(message, report)
        self.report = report

    def __str__(self) -> str:
        return str(self.args[0])


class VerdictError(_Reported, AssertionError):
    """The verdict is not the one that was expected."""

    __module__ = "photofinish"


class ScriptError(_Reported, ValueError):
    """The script or the schedule cannot be run."""

    __module__ = "photofinish"


class ScheduleError(_Reported, AssertionError):
    """The run shows nothing: its schedule is stale or stalled, or it passed a limit."""

    __module__ = "photofinish"


def check(
    source: Source,
    *,
    expect: Verdict | Collection[Verdict] | None = "safe",
    seconds: float | None = None,
    executions: int | None = None,
    strategy: Literal["auto", "dpor", "pct", "random"] = "auto",
    seed: int = 0,
    find_all: bool = False,
) -> Report:
    """Search the schedules of a script, given as its text or as a `Path`.

    Raises `VerdictError` unless the verdict is as expected. With `None`, any but `error` will do.
    """
    __tracebackhide__ = True
    expected = _expected(expect, get_args(Verdict))
    flags = _flags(seconds=seconds, executions=executions, strategy=strategy, seed=seed)
    report = _report("check", source, [*flags, "--all"] if find_all else flags)
    _judge(report, report.verdict, expected)
    return report


def run_with_schedule(
    source: Source,
    schedule: Schedule | str,
    *,
    expect: Ending | Collection[Ending] | None = "passes",
    seconds: float | None = None,
) -> Report:
    """Run a script once, on a `Schedule`, one from a report, or pairs such as `Thread-1:read`.

    Raises `VerdictError` unless the run ends as expected, and `ScheduleError` if it cannot be made.
    """
    __tracebackhide__ = True
    if not isinstance(schedule, Schedule | str):
        raise TypeError(f"schedule must be a Schedule or a str, not {type(schedule).__name__}")
    expected = _expected(expect, get_args(Ending))
    report = _report("replay", source, _flags(schedule=schedule, seconds=seconds))
    if report.verdict == "inconclusive" and not report.outputs:
        raise ScheduleError(report.story, report)
    _judge(report, "passes" if report.verdict == "inconclusive" else report.verdict, expected)
    return report


def _expected(expect: str | Collection[str] | None, known: tuple[str, ...]) -> list[str]:
    if expect is None:
        return [name for name in known if name != "error"]
    names = [expect] if isinstance(expect, str) else list(expect)
    if not names or not set(names) <= set(known):
        raise ValueError(f"expect takes {', '.join(known)} or None, not {expect!r}")
    return sorted(names, key=known.index)


def _flags(**options: object) -> list[str]:
    return [f"--{name}={value}" for name, value in options.items() if value is not None]


def _report(subcommand: str, source: Source, flags: list[str]) -> Report:
    if isinstance(source, str):
        if re.fullmatch(r"[\w ./\\~-]+\.py", source):
            raise ValueError(f"A str is the script's text. For a file, pass Path({source!r}).")
        file, text = "-", textwrap.dedent(source)
        given = _command.encode(text)
    elif isinstance(source, os.PathLike):
        file, given = os.fspath(source), Path(source).read_bytes()
        text = given.decode(errors="replace")
    else:
        raise TypeError(f"source must be a script's text or a Path, not {type(source).__name__}")
    # An empty script is safe, so a test of one could never fail.
    if not text.strip():
        raise ValueError("The script is empty.")
    printed = _command.run(subcommand, "-", "--json", *flags, given=given)
    return Report(json.loads(printed), text, file)


def _judge(report: Report, result: str, expected: list[str]) -> None:
    __tracebackhide__ = True
    hypothesis = sys.modules.get("hypothesis")
    if hypothesis and not hypothesis.currently_in_test_context():
        hypothesis = None
    if hypothesis:
        for name in [finding.pattern or finding.kind for finding in report.findings] or [result]:
            hypothesis.event(f"photofinish: {name}")
    if result == "error" and result not in expected:
        raise ScriptError(report.story, report)
    story = report.story if result not in expected or (hypothesis and report.findings) else ""
    if hypothesis and story:
        hypothesis.note(story)
    if result in expected:
        return
    message = f"expected {' or '.join(expected)}, got {result}"
    raise VerdictError(message if hypothesis else f"{message}\n\n{story}", report)
