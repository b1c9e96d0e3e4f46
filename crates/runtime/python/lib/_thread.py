"""The low-level threading module, on the scheduler's locks and threads."""

from __future__ import annotations

import _photofinish
from _photofinish import Lock, RLock, get_ident, thread_state

import _run
from _calls import call
from _timeouts import TIMEOUT_MAX

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn

__all__ = [
    "TIMEOUT_MAX",
    "LockType",
    "RLock",
    "allocate",
    "allocate_lock",
    "daemon_threads_allowed",
    "error",
    "exit",
    "exit_thread",
    "get_ident",
    "get_native_id",
    "interrupt_main",
    "lock",
    "stack_size",
    "start_new",
    "start_new_thread",
]

error = RuntimeError
LockType = lock = allocate = allocate_lock = Lock
get_native_id = get_ident
_MISSING = object()


def start_new_thread(
    function: Callable[..., object], args: tuple[object, ...], kwargs: Any = _MISSING, /
) -> int | None:
    if not callable(function):
        raise TypeError("first arg must be callable")
    if not isinstance(args, tuple):
        raise TypeError("2nd arg must be a tuple")
    if kwargs is not _MISSING and not isinstance(kwargs, dict):
        raise TypeError("optional 3rd arg must be a dictionary")
    from threading import _DummyThread

    return _DummyThread(function, args, None if kwargs is _MISSING else kwargs)._launch()


start_new = start_new_thread


def exit() -> NoReturn:
    raise SystemExit


exit_thread = exit


def daemon_threads_allowed() -> bool:
    return True


def stack_size(size: int = 0, /) -> int:
    """Only remembered."""
    if not isinstance(size, int):
        raise TypeError(f"'{type(size).__name__}' object cannot be interpreted as an integer")
    if size < 0:
        raise ValueError("size must be 0 or a positive value")
    if 0 < size < 32768:
        raise ValueError(f"size not valid: {size} bytes")
    with _photofinish.atomic():
        _run.counters.step()
    previous = _run.numbers.get("stack size", 0)
    _run.numbers["stack size"] = size
    return previous


def interrupt_main(signum: int = 2, /) -> NoReturn:
    _photofinish.unsupported(
        "_thread.interrupt_main() is not available. Use an Event to tell the main thread to stop."
    )


def _class_attribute(kind: type, name: str) -> Any:
    for base in kind.__mro__:
        found = base.__dict__.get(name, _MISSING)
        if found is not _MISSING:
            return found
    return _MISSING


def _attributes(local: _local) -> dict[str, Any]:
    """The running thread's attributes of `local`. Its first use there runs `__init__` again."""
    key, args, kwargs = _setup.__get__(local)
    state = thread_state()
    attributes: Any = state.get(key)
    if attributes is None:
        attributes = state[key] = {}
        initialise = type(local).__init__
        if initialise is not object.__init__:
            try:
                call(initialise, (local, *args), kwargs)
            except BaseException:
                del state[key]
                raise
    return attributes  # type: ignore[no-any-return]


def _class_name(local: _local) -> str:
    return "_thread._local" if type(local) is _local else type(local).__name__


def _no_attribute(local: _local, name: str) -> AttributeError:
    kind = _class_name(local)
    return AttributeError(f"'{kind}' object has no attribute '{name}'", name=name, obj=local)


class _local:  # noqa: N801
    """Data that each thread has its own copy of."""

    __slots__ = ("__weakref__", "_local__setup")
    # Tells the runtime that these attributes are not shared.
    _photofinish_local = True

    def __new__(cls, /, *args: object, **kwargs: object) -> _local:
        if (args or kwargs) and cls.__init__ is object.__init__:
            raise TypeError("Initialization arguments are not supported")
        self = object.__new__(cls)
        # A subclass may define equality, so the object itself cannot be the key.
        key = object()
        _setup.__set__(self, (key, args, kwargs))
        if not _photofinish.importing():
            thread_state()[key] = {}
        return self

    def __getattribute__(self, name: str) -> Any:
        attributes = _attributes(self)
        if name == "__dict__":
            return attributes
        inherited = _class_attribute(type(self), name)
        getter = getattr(type(inherited), "__get__", None)
        if getter is None or not hasattr(type(inherited), "__set__"):
            own = attributes.get(name, _MISSING)
            if own is not _MISSING:
                return own
        if getter is not None:
            return getter(inherited, self, type(self))
        if inherited is _MISSING:
            raise _no_attribute(self, name)
        return inherited

    def __setattr__(self, name: str, value: object) -> None:
        attributes = _attributes(self)
        if name == "__dict__":
            raise AttributeError(
                f"'{type(self).__name__}' object attribute '__dict__' is read-only"
            )
        inherited = _class_attribute(type(self), name)
        if hasattr(type(inherited), "__set__"):
            inherited.__set__(self, value)
        elif attributes.get(name, _MISSING) is not value:
            attributes[name] = value
            _photofinish.changed()

    def __delattr__(self, name: str) -> None:
        attributes = _attributes(self)
        inherited = _class_attribute(type(self), name)
        if hasattr(type(inherited), "__delete__"):
            inherited.__delete__(self)
        elif attributes.pop(name, _MISSING) is _MISSING:
            raise _no_attribute(self, name)
        _photofinish.changed()

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"cannot pickle '{_class_name(self)}' object")


_setup: Any = _local.__dict__["_local__setup"]
