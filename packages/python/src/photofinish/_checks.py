"""`check` and `run_with_schedule`: assertions whose failure tells the story."""

import json
import os
import sys
from collections.abc import Callable, Collection, Sequence
from typing import Literal, get_args

from . import _command, _functions, _scripts, _world
from ._report import Report, Verdict
from ._schedules import Schedule
from ._world import Comparison, Files, Location, Replies, World

Source = str | os.PathLike[str] | Callable[..., object]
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
    jobs: int | None = None,
    path: Location | Sequence[Location] = (),
    files: Files = (),
    input: str | None = None,
    arguments: Sequence[str] = (),
    replies: Replies | None = None,
    output: Comparison | None = None,
) -> Report:
    """Search the schedules of a function, or of a script given as its text or as a `Path`.

    Raises `VerdictError` unless the verdict is as expected. With `None`, any but `error` will do.
    """
    __tracebackhide__ = True
    expected = _expected(expect, get_args(Verdict))
    flags = _command.flags(seconds=seconds, executions=executions, strategy=strategy, seed=seed)
    flags += _command.flags(jobs=jobs)
    world = World(path, files, input, arguments, replies, output)
    report = _report("check", source, world, [*flags, "--all"] if find_all else flags)
    _judge(report, report.verdict, expected)
    return report


def run_with_schedule(
    source: Source,
    schedule: Schedule | str,
    *,
    expect: Ending | Collection[Ending] | None = "passes",
    seconds: float | None = None,
    path: Location | Sequence[Location] = (),
    files: Files = (),
    input: str | None = None,
    arguments: Sequence[str] = (),
    replies: Replies | None = None,
    output: Comparison | None = None,
) -> Report:
    """Make one run, on a `Schedule`, one from a report, or pairs such as `Thread-1:read`.

    Raises `VerdictError` unless the run ends as expected, and `ScheduleError` if it cannot be made.
    """
    __tracebackhide__ = True
    if not isinstance(schedule, Schedule | str):
        raise TypeError(f"schedule must be a Schedule or a str, not {type(schedule).__name__}")
    expected = _expected(expect, get_args(Ending))
    world = World(path, files, input, arguments, replies, output)
    report = _report("replay", source, world, _command.flags(schedule=schedule, seconds=seconds))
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


def _report(subcommand: str, source: Source, world: World, flags: list[str]) -> Report:
    __tracebackhide__ = True
    file, name, given = "-", "source", b""
    modules: dict[str, str] = {}
    found = _world.project_path()
    if isinstance(source, str | os.PathLike):
        file, text, given = _scripts.read(source)
    elif callable(source):
        try:
            carried = _functions.carry(source)
        except _functions.FunctionError as error:
            # How deep the analysis had got is of no help to the reader.
            raise error.with_traceback(None) from None
        name, text, modules = carried.name, carried.script, carried.modules
        given, found = _command.encode(text), [carried.root, *found, *_world.import_path()]
    else:
        kind = type(source).__name__
        raise TypeError(f"source must be a function, or a script's text or a Path, not {kind}")
    with world.options(modules, found) as options:
        printed = _command.run(subcommand, file, "--json", *flags, *options, given=given)
    data = json.loads(printed)
    if file != "-" and not world.is_in_memory():
        return Report(data, text, file, options=options)
    rest = "" if world == World() else ", ..."
    return Report(data, text, file, modules=modules, call=f"run_with_schedule({name}, {{}}{rest})")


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
