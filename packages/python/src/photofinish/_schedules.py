"""Schedules that fit any script, and the Hypothesis strategy that draws them."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy


@dataclass(frozen=True)
class Turn:
    """A thread takes some steps. The main thread is 0, and the others count up as they start."""

    thread: int
    steps: int

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if type(value) is not int or not 0 <= value < 2**32:
                raise ValueError(f"{name} must be a whole number below 2**32, not {value!r}")


@dataclass(frozen=True, init=False)
class Schedule:
    """Turns in order, after which the run finishes by itself. With none, it is the serial run."""

    turns: tuple[Turn, ...]

    def __init__(self, *turns: Turn) -> None:
        for turn in turns:
            if not isinstance(turn, Turn):
                raise TypeError(f"a Schedule is made of Turns, not {turn!r}")
        object.__setattr__(self, "turns", turns)

    def __repr__(self) -> str:
        return f"Schedule({', '.join(map(repr, self.turns))})"

    def __str__(self) -> str:
        """As `photofinish replay --schedule` takes it."""
        return " ".join(["turns", *(f"{turn.thread}x{turn.steps}" for turn in self.turns)])

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        # Hypothesis would print the fields, which the constructor does not take by name.
        printer.text(repr(self))


def schedule_strategy(
    *, threads: int = 3, max_turns: int = 12, max_steps: int = 20
) -> "SearchStrategy[Schedule]":
    """Schedules for the main thread and `threads` others. They shrink to few, short turns."""
    try:
        from hypothesis import strategies
    except ImportError as error:
        raise ImportError("schedule_strategy() needs Hypothesis: pip install hypothesis") from error
    for name, value in {"threads": threads, "max_turns": max_turns, "max_steps": max_steps}.items():
        if type(value) is not int or value < 1:
            raise ValueError(f"{name} must be a whole number above 0, not {value!r}")
    # Most races need a thread stopped within its first few steps.
    lengths = [strategies.integers(1, min(most, max_steps)) for most in (3, 8, max_steps)]
    turn = strategies.tuples(strategies.integers(1, threads + 1), strategies.one_of(lengths))
    turns = strategies.lists(turn, max_size=max_turns)
    return turns.map(lambda drawn: _alternating(drawn, threads + 1))


def _alternating(drawn: list[tuple[int, int]], count: int) -> Schedule:
    """Makes every turn a switch. The main thread is drawn as `count`, so shrinking avoids it."""
    turns: list[Turn] = []
    for number, steps in drawn:
        repeats = bool(turns) and turns[-1].thread == number % count
        turns.append(Turn((number + repeats) % count, steps))
    return Schedule(*turns)
