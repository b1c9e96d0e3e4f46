"""Importing by name. The rest of CPython's `importlib` is about files."""

import _frozen_importlib
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType


def import_module(name: str, package: str | None = None) -> ModuleType:
    relative = name.lstrip(".")
    if relative != name:
        if not package:
            raise TypeError(
                f"the 'package' argument is required to perform a relative import for {name!r}"
            )
        name = _frozen_importlib._resolve_name(relative, package, len(name) - len(relative))  # type: ignore[attr-defined]
    __import__(name)
    return sys.modules[name]


def invalidate_caches() -> None:
    """There are none."""
