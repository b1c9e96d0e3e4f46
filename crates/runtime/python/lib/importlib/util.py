"""Asking whether a module could be imported."""

import _frozen_importlib
import sys

from _photofinish import unobserved

from . import import_module

module_from_spec = _frozen_importlib.module_from_spec
spec_from_loader = _frozen_importlib.spec_from_loader


def find_spec(name: str, package: str | None = None) -> object:
    relative = name.lstrip(".")
    if relative != name:
        name = _frozen_importlib._resolve_name(relative, package, len(name) - len(relative))  # type: ignore[attr-defined]
    if name in sys.modules:
        return getattr(sys.modules[name], "__spec__", None)
    parent = name.rpartition(".")[0]
    path = import_module(parent).__path__ if parent else None
    return unobserved(_frozen_importlib._find_spec, name, path)  # type: ignore[attr-defined]
