"""Writes a live value as an expression that makes it afresh in each run."""

import enum
import functools
import math
import sys
from types import ModuleType


class FunctionError(ValueError):
    """The function depends on something that cannot be carried into the search."""

    __module__ = "photofinish"


class Values:
    def __init__(self, own_module: str, carried_as: str) -> None:
        self._own_module = own_module
        self._carried_as = carried_as
        # Holding each container keeps its id from being reused.
        self._containers: dict[int, object] = {}
        # The names in the function's own module that the expressions so far refer to.
        self.own_names: set[str] = set()

    def write(self, value: object, name: str) -> str:
        """`name` is what the user knows the value by."""
        kind = type(value)
        if value is None or kind in (bool, int, str, bytes, range):
            return repr(value)
        if isinstance(value, float) and kind is float:
            return repr(value) if math.isfinite(value) else f"float('{value}')"
        if kind in (list, set, dict, bytearray):
            self._claim(value, name)
        if kind is bytearray:
            return repr(value)
        if isinstance(value, dict) and kind is dict:
            pairs = (f"{self.write(k, name)}: {self.write(v, name)}" for k, v in value.items())
            return f"{{{', '.join(pairs)}}}"
        if isinstance(value, list | tuple | set | frozenset) and kind.__module__ == "builtins":
            items = [self.write(item, name) for item in value]
            # The order of a set of strings differs from one process to the next.
            listed = f"[{', '.join(items if kind in (list, tuple) else sorted(items))}]"
            return listed if kind is list else f"{kind.__name__}({listed})"
        if isinstance(value, enum.Enum):
            return f"{self.write(kind, name)}({self.write(value.value, name)})"
        if isinstance(value, ModuleType):
            return self.module(value.__name__)
        return self._by_name(value, name)

    def module(self, name: str | None = None) -> str:
        """The function's own, unless another is named."""
        name = self._carried_as if name in (None, self._own_module) else name
        return f"__import__({name!r}, fromlist=['__name__'])"

    def _claim(self, container: object, name: str) -> None:
        if id(container) in self._containers:
            raise FunctionError(
                f"{name} has a {type(container).__name__} that is also reached in another way, and "
                "a copy would not be. Make it inside the function that is checked."
            )
        self._containers[id(container)] = container

    def _by_name(self, value: object, name: str) -> str:
        module, path = getattr(value, "__module__", ""), getattr(value, "__qualname__", "")
        try:
            found = functools.reduce(getattr, path.split("."), sys.modules[module])
        except (AttributeError, KeyError, TypeError):
            found = None
        if found is not value:
            raise FunctionError(
                f"{name} holds an object of the class {type(value).__name__}, from outside the "
                "function that is checked. Each run needs its own, so make it inside. Only plain "
                "data, modules, and top-level classes and functions are carried in."
            )
        if module == self._own_module:
            self.own_names.add(path.split(".")[0])
        return f"{self.module(module)}.{path}"
