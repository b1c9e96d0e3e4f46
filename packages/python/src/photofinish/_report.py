"""The typed face of the command's JSON report."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Literal

from . import _command

Verdict = Literal["error", "fails", "deadlock", "hang", "varies", "timing", "safe", "inconclusive"]
_REPLAY = re.compile(r"^Reproduce: photofinish replay .*", re.MULTILINE)
_FIX = re.compile(r"^Look for a checked patch: .*\n", re.MULTILINE)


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
    orderly: bool = False
    confirmed: bool = False


class Report:
    """What a search or one run showed. `json` is the whole report, and `str()` gives the story."""

    def __init__(
        self,
        data: dict[str, Any],
        source: str,
        file: str,
        *,
        options: Sequence[str] = (),
        modules: Mapping[str, str] | None = None,
        call: str | None = None,
    ) -> None:
        self.json = data
        self.verdict: Verdict = data["verdict"]
        self.exhaustive: bool = data["search"]["exhaustive"]
        self.executions: int = data["search"]["executions"]
        self.assumes: list[str] = data.get("assumes", [])
        self.outputs: list[str] = [outcome["output"] for outcome in data["outcomes"]]
        self.findings: list[Finding] = [
            Finding(**{it.name: finding[it.name] for it in fields(Finding) if it.name in finding})
            for finding in data["findings"]
        ]
        self.notes: list[str] = data.get("notes", [])
        self._layout = {
            "source": source,
            "file": file,
            "options": list(options),
            "modules": dict(modules or {}),
        }
        # What replays a schedule, if the command cannot.
        self._call = call

    @classmethod
    def of_error(cls, error: dict[str, Any], source: str, file: str) -> "Report":
        search = {"exhaustive": False, "executions": 0}
        data = {"format": 1, "verdict": "error", "coverage": "", "error": error, "search": search}
        return cls(data | {"outcomes": [], "findings": []}, source, file)

    @cached_property
    def story(self) -> str:
        """The explanation, as the command prints it."""
        request = {"report": self.json, **self._layout}
        given = json.dumps(request, ensure_ascii=False).encode(errors="replace")
        story = _command.run("render", given=given).rstrip()
        if (call := self._call) is None:
            return story
        story = _FIX.sub("", story)
        schedules = (json.dumps(finding.schedule) for finding in self.findings)
        return _REPLAY.sub(lambda _: f"Reproduce: {call.format(next(schedules, ''))}", story)

    def __str__(self) -> str:
        return self.story

    def __repr__(self) -> str:
        about = self.findings[0].summary if self.findings else self.json["coverage"]
        return f"<Report {self.verdict}: {about}>" if about else f"<Report {self.verdict}>"
