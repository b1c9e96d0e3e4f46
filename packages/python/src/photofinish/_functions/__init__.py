"""Turns a function into a script that calls it, and the modules for that to import."""

import functools
import inspect
import sys
import tokenize
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from types import FunctionType
from typing import Any

from .excerpt import Excerpt
from .values import FunctionError, Values

__all__ = ["Carried", "FunctionError", "carry"]


@dataclass(frozen=True)
class Carried:
    # As a call to replay it would have it.
    name: str
    script: str
    modules: dict[str, str]
    # The folder that its module is imported from.
    root: Path


def carry(given: Callable[..., object]) -> Carried:
    arguments: tuple[Any, ...] = ()
    keywords: dict[str, Any] = {}
    while isinstance(given, functools.partial):
        arguments, keywords = (*given.args, *arguments), {**given.keywords, **keywords}
        given = given.func
    if is_method := inspect.ismethod(given):
        arguments, given = (None, *arguments), given.__func__
    function = _plain(given)
    name = function.__name__
    if function is given:
        _check_arguments(function, arguments, keywords)

    root, module, file = _place(function)
    values = Values(function.__module__, module)
    listed = [values.write(value, f"An argument of {name}") for value in arguments]
    listed += [f"{key}={values.write(value, key)}" for key, value in keywords.items()]
    excerpt = Excerpt(function, values, wrappers=_wrappers(given), is_method=is_method)

    call = f"{name}({', '.join(listed)})"
    lines = [f"from {module} import {name}", *excerpt.assignments, call]
    if inspect.iscoroutinefunction(function):
        lines = ["import asyncio", *lines[:-1], f"asyncio.run({call})"]
    modules = {file: excerpt.text, "pytest.py": _stand_in(), **_tests_package(root, file)}
    shown = f"partial({name}, ...)" if len(listed) > is_method else name
    return Carried(shown, "\n".join(lines) + "\n", modules, root)


def _plain(given: Callable[..., object]) -> FunctionType:
    """The function as it was written, under its decorators."""
    function = inspect.unwrap(given)
    if not isinstance(function, FunctionType):
        kind = type(given).__name__
        raise TypeError(f"source must be a function, or a script's text or a Path, not {kind}")
    if function.__name__ == "<lambda>":
        raise FunctionError("A lambda cannot be checked. Use def, or functools.partial.")
    if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
        raise FunctionError(f"{function.__name__} has a yield, so calling it would run nothing.")
    return function


def _wrappers(function: object) -> int:
    inner = getattr(function, "__wrapped__", None)
    return 0 if inner is None else 1 + _wrappers(inner)


def _check_arguments(
    function: FunctionType, arguments: tuple[Any, ...], keywords: dict[str, Any]
) -> None:
    try:
        inspect.signature(function).bind(*arguments, **keywords)
    except TypeError as error:
        name = function.__name__
        raise FunctionError(
            f"{name} cannot be called: {error}. Give it values with functools.partial({name}, ...)."
        ) from None


def _place(function: FunctionType) -> tuple[Path, str, str]:
    """The folder above its outermost package, and its module's name and file from there."""
    path = Path(function.__code__.co_filename).absolute()
    if not path.is_file():
        raise FunctionError(
            f"{function.__name__} is not in a file, so its source cannot be read. Move it to one, "
            "or give a script's text."
        )
    root = path.parent
    while (root / "__init__.py").is_file() and root.name.isidentifier():
        root = root.parent
    parts = list(path.relative_to(root).with_suffix("").parts)
    is_taken = len(parts) == 1 and parts[0] in {"script", "__main__", *sys.stdlib_module_names}
    if is_taken or not parts[-1].isidentifier():
        parts[-1] = "_" + "".join(it if it.isalnum() else "_" for it in parts[-1])
    return root, ".".join(parts).removesuffix(".__init__"), "/".join(parts) + ".py"


def _tests_package(root: Path, file: str) -> dict[str, str]:
    """Giving its `__init__.py` has only the imported parts of it read, and not all its data."""
    first = f"{file.split('/')[0]}/__init__.py"
    if not file.startswith("test") or first == file or not (root / first).is_file():
        return {}
    with tokenize.open(root / first) as source:
        return {first: source.read()}


@functools.cache
def _stand_in() -> str:
    return Path(__file__).with_name("pytest_stand_in.py").read_text("utf-8")
