from typing import NamedTuple


class Subject(NamedTuple):
    setup: str
    # An expression for the state at the end.
    final: str
    writes: list[str]
    reads: list[str]
    # Writes that commute with each other when they are not interrupted.
    balanced: list[str]
    # "module" or "function", if it only works there.
    scope: str | None = None


def operations(text):
    lines = filter(str.strip, text.splitlines())
    return [each.strip().replace("⏎", "\n") for line in lines for each in line.split(" ¦ ")]


def subject(setup, final, writes, reads, balanced="", scope=None):
    parts = map(operations, (writes, reads, balanced))
    return Subject(setup.replace("⏎", "\n"), final, *parts, scope)
