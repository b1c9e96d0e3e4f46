"""Modules that CPython has and the bundle lacks. They can be imported, and end the run when used.

A package often imports `socket` for the sake of one function that the script never calls. So each
name in a placeholder is a class that can be imported, patched, derived from, caught and tested for
with `isinstance`. Whatever would need its real value is refused.
"""

import _frozen_importlib as machinery
import sys

import _photofinish
from _photofinish import unobserved

from _boot import obstacles

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any, NoReturn

_NEED_A_VALUE = """add and bool call contains enter exit float format ge getitem gt index int invert
    iter le len lt mod mul neg radd rand rmul rsub setitem str sub truediv""".split()
_parts: dict[str, Unavailable] = {}


class Unavailable(type):
    """The class of a placeholder's names. What is derived from one is as unavailable."""

    _photofinish_name: str
    _photofinish_module: str
    __hash__ = type.__hash__

    def __getattr__(cls, name: str) -> Unavailable:
        if name.startswith("_"):
            raise AttributeError(name)
        return _part(cls._photofinish_module, f"{cls._photofinish_name}.{name}")

    def __repr__(cls) -> str:
        return f"<unavailable {cls._photofinish_name}>"

    def __eq__(cls, other: object) -> bool:
        if isinstance(other, (int, float, str, bytes, tuple)):
            _refuse(cls._photofinish_module)
        return cls is other

    def __ror__(cls, other: Any) -> Any:
        if isinstance(other, int):
            _refuse(cls._photofinish_module)
        return super().__ror__(other)

    def __or__(cls, other: Any) -> Any:
        return cls.__ror__(other)


def _refuse_use(cls: Unavailable, /, *args: object, **kwargs: object) -> NoReturn:
    _refuse(cls._photofinish_module)


for _name in _NEED_A_VALUE:
    setattr(Unavailable, f"__{_name}__", _refuse_use)


def _refuse(module: str) -> NoReturn:
    _photofinish.unsupported(unobserved(obstacles.of_module, module))


def _part(module: str, name: str) -> Unavailable:
    """It outlives the run. It is an exception, so that an `except` clause can name it."""
    if name not in _parts:
        fields = {"_photofinish_name": name, "_photofinish_module": module, "__module__": module}
        _parts[name] = unobserved(Unavailable, name.rpartition(".")[2], (Exception,), fields)
    return _parts[name]


class Loader:
    @staticmethod
    def create_module(spec: object) -> None:
        return None

    @staticmethod
    def exec_module(module: ModuleType) -> None:
        own_name = module.__name__

        def find(name: str) -> object:
            if name == "__all__":
                _refuse(own_name)
            if name.startswith("__"):
                raise AttributeError(name)
            whole = f"{own_name}.{name}"
            return obstacles.HARMLESS.get(whole) or _part(own_name, whole)

        vars(module)["__getattr__"] = find


def spec(name: str) -> object:
    return machinery.ModuleSpec(name, Loader, is_package=True)  # type: ignore[arg-type]


def withdraw() -> dict[str, ModuleType]:
    """Take them out of `sys.modules`. The library has fallbacks for a module that is missing."""
    names = [
        name
        for name, module in sys.modules.items()
        if type(module) is type(sys) and vars(module).get("__loader__") is Loader
    ]
    return {name: sys.modules.pop(name) for name in names}
