"""The parts of other modules that the script's text names."""

import _mentions
from _photofinish import unobserved

TYPE_CHECKING = False
if TYPE_CHECKING:
    from _mentions import Manner

_CATCH_IMPORT_ERRORS = ("BaseException", "Exception", "ImportError", "ModuleNotFoundError")
_kept: list[Mention] | None = None


class Mention:
    def __init__(self, name: str, line: int, manner: Manner, caught: str) -> None:
        self.name = name
        self.line = line
        self.manner = manner
        self.caught = caught.split()

    def is_within(self, module: str) -> bool:
        return f"{self.name}.".startswith(f"{module}.")

    def is_optional_import(self) -> bool:
        return self.manner == "import" and any(it in self.caught for it in _CATCH_IMPORT_ERRORS)


def of_script() -> list[Mention]:
    """They outlive the run, so it must not count them among its objects."""
    global _kept
    if _kept is None:
        _kept = unobserved(_read)
    return _kept


def _read() -> list[Mention]:
    return [Mention(*row) for row in _mentions.of_script()]


def forget() -> None:
    global _kept
    _kept = None
