"""`fix`: patches for a script's bug, each of which has been checked."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Literal

from . import _command, _scripts, _world
from ._checks import ScriptError
from ._report import Report, Verdict
from ._world import Comparison, Files, Location, Replies, World


@dataclass(frozen=True)
class Fix:
    """One patch. The fields are those of the command's JSON."""

    title: str
    advice: str
    diff: str
    source: str
    verdict: Verdict
    coverage: str
    assumes: list[str]

    @property
    def proved(self) -> bool:
        return self.verdict == "safe"


class Fixes(list[Fix]):
    """Best first. If there are none, `needed` and `reason` say why."""

    def __init__(self, data: dict[str, Any]) -> None:
        names = [field.name for field in fields(Fix)]
        super().__init__(Fix(**{name: fix[name] for name in names}) for fix in data["fixes"])
        self.json = data
        self.needed: bool = data["needed"]
        self.reason: str = data["reason"]


def fix(
    source: str | os.PathLike[str],
    *,
    write: bool = False,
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
) -> Fixes:
    """Find patches for a script, given as its text or as a `Path`.

    With `write`, the best one replaces the file. Raises `ScriptError` if the script cannot be run.
    """
    __tracebackhide__ = True
    if not isinstance(source, str | os.PathLike):
        raise TypeError(f"source must be a script's text or a Path, not {type(source).__name__}")
    file, text, given = _scripts.read(source)
    flags = _command.flags(seconds=seconds, executions=executions, strategy=strategy, seed=seed)
    flags += ["--write"] if write else []
    world = World(path, files, input, arguments, replies, output)
    with world.options({}, _world.project_path()) as options:
        data = json.loads(_command.run("fix", file, "--json", *flags, *options, given=given))
    if data["error"]:
        report = Report.of_error(data["error"], text, file)
        raise ScriptError(report.story, report)
    return Fixes(data)
