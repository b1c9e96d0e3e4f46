"""What it takes to import the script's own modules."""

from types import CodeType, ModuleType

def paths() -> list[str]:
    """Those of the modules that the script was given, from its folder."""

def is_bundled(name: str) -> bool:
    """Whether the library's module comes before one that the script was given."""

def code(path: str) -> CodeType:
    """A module's code, with hooks. A syntax error ends the run."""

def new_module(name: str) -> ModuleType:
    """One whose globals count as made in this run."""

def alone() -> bool:
    """Whether every other thread has been joined."""
