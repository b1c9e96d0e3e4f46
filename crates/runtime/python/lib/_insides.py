"""What happens when a script reaches for the private parts of a class that is modelled.

A stand-in keeps its state under mangled names, clear of any subclass. Each private name that
CPython's class uses is then either a property that goes through the model, or is refused.

Stand-ins postpone their annotations. Those name types that are never imported, and
`inspect.signature` would otherwise fail on them.
"""

from _photofinish import atomic

import _steps
from _boot.refusals import refuse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence
    from typing import Any, NoReturn

    from _photofinish import Gates

_WHY = "It is a private part of CPython's class, which Photofinish leaves out."
_RENAME = "CPython's class uses that name itself. If the script means its own, rename it."


def peek(owner: object, name: str) -> Any:
    """Read an attribute as the script would, but within the current step."""
    with atomic():
        return _steps.get(owner, name)


def poke(owner: object, name: str, value: object) -> None:
    """Write an attribute as the script would, but within the current step."""
    with atomic():
        _steps.put(owner, name, value)


def glance(gates: Gates) -> None:
    """Read an object within the current step."""
    with atomic():
        gates.look()


def touch(gates: Gates) -> None:
    """Change an object within the current step, leaving its gates as they are."""
    gates.set(gates.open)


def stored(owner: object, name: str) -> Any:
    """The value that a property keeps in the instance, under its own name."""
    try:
        return vars(owner)[name]
    except KeyError:
        message = f"'{type(owner).__name__}' object has no attribute '{name}'"
        raise AttributeError(message, name=name, obj=owner) from None


def setting(name: str, gates: str) -> Any:
    """An attribute that only the script writes, and that the stand-in reads in steps on `gates`."""

    def write(owner: object, value: object) -> None:
        fields = vars(owner)
        fields[name] = value
        if gates in fields:
            touch(fields[gates])

    return property(lambda owner: stored(owner, name), write)


def seal(kind: type, names: str) -> None:
    """Refuse whatever use of these names `kind` has no property for, and any that hides one."""
    guards = {name: _guard(kind, name) for name in names.split()}
    for name, guard in guards.items():
        setattr(kind, name, guard)

    def check_subclass(subclass: type, /, **options: object) -> None:
        super(kind, subclass).__init_subclass__(**options)  # type: ignore[arg-type]
        for name, guard in guards.items():
            if getattr(subclass, name) is not guard:
                refuse(f"Overriding {kind.__name__}.{name}", _RENAME)

    kind.__init_subclass__ = classmethod(check_subclass)  # type: ignore[assignment,method-assign]


def _guard(kind: type, name: str) -> property:
    def read(owner: object) -> NoReturn:
        refuse(f"{kind.__name__}.{name}", _WHY)

    def write(owner: object, value: object = None) -> NoReturn:
        refuse(f"Changing {kind.__name__}.{name}", _RENAME)

    modelled = vars(kind).get(name, property())
    return property(modelled.fget or read, modelled.fset or write, write)


class View:
    """A private container that scripts count or list. Each use is a step that reads `gates`."""

    def __init__(self, name: str, gates: Gates, items: Callable[[], Sequence[object]]) -> None:
        self.__name = name
        self.__gates = gates
        self.__items = items

    def __now(self) -> Sequence[object]:
        self.__gates.look()
        return self.__items()

    def __len__(self) -> int:
        return len(self.__now())

    def __iter__(self) -> Iterator[object]:
        return iter(tuple(self.__now()))

    def __refuse(self, *args: object) -> NoReturn:
        refuse(f"This use of {self.__name}", _WHY)

    __getitem__ = __setitem__ = __delitem__ = __eq__ = __repr__ = __refuse
    __and__ = __or__ = __sub__ = __rand__ = __ror__ = __rsub__ = __add__ = __refuse

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("__"):
            raise AttributeError(name)
        self.__refuse()
