"""What is to be forced, and what comes of it."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple


class Spot(NamedTuple):
    """An operation in the source, by where it ends. Columns leave out the indentation."""

    action: str
    name: str
    line: int
    column: int
    where: str = ""  # A module's file, or a library's "module:function". Empty for the script.


class Stint(NamedTuple):
    """One thread runs, until it waits or ends, or comes to a spot for the nth time."""

    thread: int  # In the order of starting.
    before: tuple[Spot, int] | None = None
    after: tuple[Spot | None, int] | None = None
    inside: tuple[Spot, int] | None = None  # An earlier stop, counted from `after`.
    at: float = 0  # Seconds on the clock as it begins,
    until: float = 0  # and as it ends.

    def later(self, visits: Mapping[Any, int], seconds: float) -> "Stint":
        """The same stint, in the next round of a cycle."""
        before, after = self.before, self.after
        return self._replace(
            before=before and (before[0], before[1] + visits[before[0]]),
            after=after and (after[0], after[1] + visits[after[0]]),
            at=self.at + seconds,
            until=self.until + seconds,
        )


class Plan(NamedTuple):
    stints: Sequence[Stint]
    length: int  # Roughly how many steps that takes.
    cycle: int | None = None  # The stints are repeated from here on.
    draws: Mapping[int, Sequence[float]] = {}  # What `random` gave each thread.


class Finding(NamedTuple):
    kind: str  # "fails", "deadlock", "hang", "varies" or "passes".
    script: str
    plan: Plan
    threads: Sequence[str]
    exception: str = ""
    lines: Sequence[str] = ()  # Where that is raised, or where the threads are stuck.
    other_plan: Plan | None = None  # A run with other output.
    is_ordered: bool = False  # The order of the lines of output counts.
    is_endless: bool = False  # The script is meant to run until it is stopped.
    draws_values: bool = False  # It could draw random values.
    is_harness: bool = False  # The script drives solution.py, which is what gets edited.
    gil_note: str = ""
    obstacle: str = ""  # Why the plan may be impossible to follow.
    arguments: Sequence[str] = ()
    input: str = ""
    files: Mapping[str, str | bytes] = {}
    stand_ins: Mapping[str, str] = {}


class Ending(NamedTuple):
    """What came of a run."""

    kind: str
    stacks: str
    lines: Sequence[str]
    exception: str
    detour: str  # The first part of the plan that could not be followed.
    out: str = ""
    errors: str = ""
    files: Sequence[str] = ()
