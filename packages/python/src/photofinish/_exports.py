"""`export`: one file that forces a run on CPython."""

import os
from collections.abc import Sequence
from typing import Literal

from . import _command, _scripts, _world
from ._schedules import Schedule
from ._world import Comparison, Files, Location, Replies, World


def export(
    source: str | os.PathLike[str],
    schedule: Schedule | str | None = None,
    *,
    pytest: bool = False,
    show_secrets: bool = False,
    seconds: float | None = None,
    executions: int | None = None,
    strategy: Literal["auto", "dpor", "pct", "random"] = "auto",
    seed: int = 0,
    path: Location | Sequence[Location] = (),
    files: Files = (),
    input: str | None = None,
    arguments: Sequence[str] = (),
    replies: Replies | None = None,
    output: Comparison | None = None,
) -> str:
    """The text of a Python file that forces `schedule`, or else the first finding of a search.

    Raises `CommandError` if there is no such run, or the script cannot be run.
    """
    __tracebackhide__ = True
    if not isinstance(source, str | os.PathLike):
        raise TypeError(f"source must be a script's text or a Path, not {type(source).__name__}")
    file, _, given = _scripts.read(source)
    flags = _command.flags(
        schedule=schedule, seconds=seconds, executions=executions, strategy=strategy, seed=seed
    )
    flags += ["--pytest"] * pytest + ["--show-secrets"] * show_secrets
    world = World(path, files, input, arguments, replies, output)
    with world.options({}, _world.project_path()) as options:
        return _command.run("export", file, *flags, *options, given=given)
