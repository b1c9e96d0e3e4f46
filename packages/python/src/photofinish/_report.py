"""The typed face of the command's JSON report."""

import json
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Literal

from . import _command

Verdict = Literal["error", "fails", "deadlock", "hang", "varies", "timing", "safe", "inconclusive"]


@dataclass(frozen=True)
class Finding:
    """One bug. The fields are those of the JSON report."""

    kind: Verdict
    title: str
    summary: str
    pattern: str | None
    variable: str | None
    exception: str | None
    message: str | None
    advice: str | None
    gil: Literal["possible", "impossible", "unknown"]
    schedule: str
    preemptions: int


class Report:
    """What a search or one run showed. `json` is the whole report, and `str()` gives the story."""

    def __init__(self, data: dict[str, Any], source: str, file: str) -> None:
        self.json = data
        self.verdict: Verdict = data["verdict"]
        self.exhaustive: bool = data["search"]["exhaustive"]
        self.executions: int = data["search"]["executions"]
        self.assumes: list[str] = data.get("assumes", [])
        self.outputs: list[str] = [outcome["output"] for outcome in data["outcomes"]]
        self.findings: list[Finding] = [
            Finding(**{field.name: finding[field.name] for field in fields(Finding)})
            for finding in data["findings"]
        ]
        self._source = source
        self._file = file

    @cached_property
    def story(self) -> str:
        """The explanation, as the command prints it."""
        request = {"report": self.json, "source": self._source, "file": self._file}
        given = json.dumps(request, ensure_ascii=False).encode(errors="replace")
        return _command.run("render", given=given).rstrip()

    def __str__(self) -> str:
        return self.story

    def __repr__(self) -> str:
        about = self.findings[0].summary if self.findings else self.json["coverage"]
        return f"<Report {self.verdict}: {about}>" if about else f"<Report {self.verdict}>"
