"""What the script's text names in other modules."""

from typing import Literal

# A command is a call whose result is thrown away.
type Manner = Literal["import", "use", "command"]

def of_script() -> list[tuple[str, int, Manner, str]]:
    """Each dotted name, with its line, its manner and the exceptions that are caught around it.

    This parses the script, so keep the answer.
    """
