"""Calls what the script handed over, so that a built-in such as `items.append` is a step too."""

import _steps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

Function = type(_steps.call)
Method = type(_steps.call.__get__(0))
_NO_KEYWORDS: dict[str, Any] = {}


def call(
    function: Callable[..., Any], args: Iterable[Any] = (), kwargs: dict[str, Any] = _NO_KEYWORDS
) -> Any:
    """`kwargs` must be a dict that the script cannot reach."""
    inner = function.__func__ if type(function) is Method else function  # type: ignore[attr-defined]
    if type(inner) is Function and type(args) is tuple:
        return function(*args, **kwargs) if kwargs else function(*args)
    return _steps.call(function, args, kwargs)
