"""The one part of `pkgutil` that `unittest.mock` needs."""

from importlib import import_module


def resolve_name(name: str) -> object:
    """The object that `package.module.attribute` or `package.module:attribute` names."""
    module, _, attributes = name.partition(":" if ":" in name else ".")
    found: object = import_module(module)
    for part in filter(None, attributes.split(".")):
        module += f".{part}"
        is_submodule = hasattr(found, "__path__") and not hasattr(found, part)
        found = import_module(module) if is_submodule else getattr(found, part)
    return found
