"""Context variables. The current context belongs to the running thread."""

from __future__ import annotations

import _photofinish
from _photofinish import get_ident, thread_state

from _calls import call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any, NoReturn

_GenericAlias: Any = type(list[int])
_UNSET: Any = object()


def _final(kind: type, /, **options: object) -> NoReturn:
    raise TypeError(
        f"type '_contextvars.{kind.__mro__[1].__name__}' is not an acceptable base type"
    )


class Context:
    __slots__ = ("__weakref__", "_entered", "_user", "_values")
    __hash__ = None  # type: ignore[assignment]
    __init_subclass__: Any = classmethod(_final)

    def __init__(self) -> None:
        # Never changed in place, so copies share it.
        self._values: dict[ContextVar, object] = {}
        self._entered = False
        self._user: int | None = None

    def _use(self) -> dict[ContextVar, object]:
        """Contexts take no steps, which is only right while each has one thread."""
        ident = get_ident()
        if self._user != ident:
            if self._user is not None:
                _photofinish.untracked("uses one contextvars.Context in two threads")
            self._user = ident
        return self._values

    def run(self, function: Callable[..., Any], /, *args: object, **kwargs: object) -> Any:
        self._use()
        if self._entered:
            raise RuntimeError(f"cannot enter context: {self!r} is already entered")
        state = thread_state()
        outer = state.get(Context)
        state[Context] = self
        self._entered = True
        try:
            return call(function, args, kwargs)
        finally:
            self._entered = False
            state[Context] = outer

    def copy(self) -> Context:
        copy = Context()
        copy._values = self._use()
        return copy

    def __getitem__(self, variable: ContextVar) -> object:
        return self._use()[_checked(variable)]

    def __contains__(self, variable: ContextVar) -> bool:
        return _checked(variable) in self._use()

    def __iter__(self) -> Iterator[ContextVar]:
        return iter(self._use())

    def __len__(self) -> int:
        return len(self._use())

    def __eq__(self, other: object) -> bool:
        return self._use() == other._use() if isinstance(other, Context) else NotImplemented

    def get(self, variable: ContextVar, default: object = None, /) -> object:
        return self._use().get(_checked(variable), default)

    def keys(self) -> Iterable[ContextVar]:
        return self._use().keys()

    def values(self) -> Iterable[object]:
        return self._use().values()

    def items(self) -> Iterable[tuple[ContextVar, object]]:
        return self._use().items()


def _checked(variable: ContextVar) -> ContextVar:
    if not isinstance(variable, ContextVar):
        raise TypeError(f"a ContextVar key was expected, got {variable!r}")
    return variable


def _current() -> Context:
    if _photofinish.importing():
        return Context()
    state: Any = thread_state()
    context: Context | None = state.get(Context)
    if context is None:
        context = state[Context] = Context()
        context._use()
    return context


def copy_context() -> Context:
    copy = Context()
    copy._values = _current()._values
    return copy


class ContextVar:
    __slots__ = ("_default", "_name")
    __init_subclass__: Any = classmethod(_final)
    __class_getitem__: Any = classmethod(_GenericAlias)

    def __init__(self, name: str, /, *, default: object = _UNSET) -> None:
        if not isinstance(name, str):
            raise TypeError("context variable name must be a str")
        self._name = name
        self._default = default

    def __repr__(self) -> str:
        default = "" if self._default is _UNSET else f" default={self._default!r}"
        return f"<ContextVar name={self._name!r}{default} at {id(self):#x}>"

    @property
    def name(self) -> str:
        return self._name

    def get(self, default: object = _UNSET, /) -> Any:
        value = _current()._values.get(self, self._default if default is _UNSET else default)
        if value is _UNSET:
            raise LookupError(self)
        return value

    def set(self, value: object, /) -> Token:
        context = _current()
        token = Token(context, self, context._values.get(self, _UNSET))
        self._store(context, value)
        return token

    def reset(self, token: Token, /) -> None:
        if not isinstance(token, Token):
            raise TypeError(f"expected an instance of Token, got {token!r}")
        if token._used:
            raise RuntimeError(f"{token!r} has already been used once")
        if token._variable is not self:
            raise ValueError(f"{token!r} was created by a different ContextVar")
        if token._context is not _current():
            raise ValueError(f"{token!r} was created in a different Context")
        token._used = True
        self._store(token._context, token._old)

    def _store(self, context: Context, value: object) -> None:
        context._values = {**context._values, self: value}
        if value is _UNSET:
            del context._values[self]
        _photofinish.changed()


class _Missing:
    def __repr__(self) -> str:
        return "<Token.MISSING>"


class Token:
    __slots__ = ("_context", "_old", "_used", "_variable")
    __class_getitem__: Any = classmethod(_GenericAlias)
    __init_subclass__: Any = classmethod(_final)
    __hash__ = None  # type: ignore[assignment]
    MISSING = _Missing()

    def __init__(self, context: Context, variable: ContextVar, old: object) -> None:
        self._context = context
        self._variable = variable
        self._old = old
        self._used = False

    def __repr__(self) -> str:
        return f"<Token{' used' if self._used else ''} var={self._variable!r} at {id(self):#x}>"

    def __enter__(self) -> Token:
        return self

    def __exit__(self, *exception: object) -> None:
        self._variable.reset(self)

    @property
    def var(self) -> ContextVar:
        return self._variable

    @property
    def old_value(self) -> object:
        return Token.MISSING if self._old is _UNSET else self._old
