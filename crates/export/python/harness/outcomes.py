"""Compares the output of two schedules, apart from threads' names, addresses and the clock."""

import difflib
import re
from pathlib import Path

from .launching import make_run
from .plan import Ending, Finding

ADDRESS = re.compile(r"0x[0-9a-f]{6,}|\b\d{14,}\b")
THREAD = re.compile(r"Thread-\d+|ThreadPoolExecutor-\d+_\d+")


def outcome(run: Ending, hides_names: bool) -> list[list[str]]:
    """Each line in parts, of which every second is a number."""
    text = "\n".join([*run.out.splitlines(), *run.errors.splitlines(), *run.files])
    text += f"\n({len({*ADDRESS.findall(text)})} different addresses)" * bool(ADDRESS.search(text))
    text = ADDRESS.sub("…", THREAD.sub("…", text) if hides_names else text)
    return [re.split(r"(\d+)", line) for line in text.split("\n")]


def differences(finding: Finding, edited: Path | None, forced: Ending) -> list[str]:
    other = make_run(finding, edited, "other")
    if other.kind != "passes":
        return [f"Another schedule does not finish:\n{other.stacks}"]
    # A number shows the clock if it changes when only the clock does.
    skewed = make_run(finding, edited, "skewed") if edited else other
    clocked = {
        (*line[::2], at)
        for line, moved in zip(outcome(other, True), outcome(skewed, True), strict=False)
        for at in range(1, len(line), 2)
        if line[::2] == moved[::2] and line[at] != moved[at]
    }

    def lines(run: Ending) -> list[str]:
        masked = [
            "".join("…" if (*line[::2], at) in clocked else part for at, part in enumerate(line))
            for line in outcome(run, edited is not None)
        ]
        return masked if finding.is_ordered else sorted(masked)

    titles = "another schedule", "this schedule"
    return list(difflib.unified_diff(lines(other), lines(forced), *titles, n=1, lineterm=""))
