"""Keeps the files of /tmp and of /project, the script's folder in a check, off the real disk."""

import builtins
import io
import os
from collections.abc import Callable
from typing import Any

from .waits import replace

PATH_TAKERS = """access chdir chmod listdir lstat mkdir open remove rename replace rmdir scandir
    stat truncate unlink utime""".split()


def confine_paths(root: str) -> None:
    def moved(given: Any) -> Any:
        path = os.fspath(given) if isinstance(given, str | os.PathLike) else None
        is_known = isinstance(path, str) and f"{path}/".startswith(("/tmp/", "/project/"))
        # Tracebacks read the source of Python files, wherever those are.
        if not is_known or (f"{root}/".startswith(f"{path}/") and path != "/tmp"):
            return given
        return given if str(path).startswith(root) or str(path).endswith(".py") else f"{root}{path}"

    def confined(real: Callable[..., Any]) -> Any:
        return lambda *args, **named: real(*map(moved, args[:2]), *args[2:], **named)

    replace(os, **{name: confined(getattr(os, name)) for name in PATH_TAKERS})
    replace(builtins, open=confined(open))
    replace(io, open=open)
