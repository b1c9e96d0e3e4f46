"""Changes to the bundled modules, each made once, just after the module is imported."""

import sys

import _photofinish
from _photofinish import unobserved

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType
    from typing import Any


def stand_ins(name: str) -> dict[str, ModuleType]:
    """Modules that `name` imports only for constants, and that the script must not find."""
    if name != "asyncio.events":
        return {}
    socket, subprocess = type(sys)("socket"), type(sys)("subprocess")
    vars(socket).update(AF_UNSPEC=0, AI_PASSIVE=1)
    vars(subprocess).update(PIPE=-1)
    return {"socket": socket, "subprocess": subprocess}


def apply(name: str, module: ModuleType) -> None:
    if name in _PATCHES:
        _PATCHES[name](module)


def _hide(owner: object, *names: str) -> None:
    """Have these functions take no steps, as whether they find their answer cached must not show."""

    def hidden(function: Callable[..., object]) -> Callable[..., object]:
        return lambda *args, **kwargs: unobserved(function, *args, **kwargs)

    for name in names:
        setattr(owner, name, hidden(getattr(owner, name)))


def _abc(abc: Any) -> None:
    _hide(abc, "_abc_instancecheck", "_abc_subclasscheck")


def _dataclasses(dataclasses: Any) -> None:
    # No other thread can reach a class that is still being defined.
    _hide(dataclasses, "_process_class")


def _functools(functools: Any) -> None:
    from _lru_cache import wrap

    functools._lru_cache_wrapper = wrap


def _json_encoder(encoder: Any) -> None:
    encode = encoder.JSONEncoder.encode

    def encode_at_once(self: object, o: object) -> object:
        """CPython's `dumps` is one call of a built-in."""
        _photofinish.read(o)
        with _photofinish.atomic():
            return encode(self, o)

    encoder.JSONEncoder.encode = encode_at_once


def _linecache(linecache: Any) -> None:
    def getlines(filename: str, module_globals: object = None) -> list[str]:
        return _photofinish.source().splitlines(True) if filename == "script.py" else []

    linecache.getlines = linecache.updatecache = getlines
    linecache.lazycache = lambda filename, module_globals: False


def _random(random: Any) -> None:
    from _random import adapt

    adapt(random)


def _re(re: Any) -> None:
    _hide(re, "_compile")


def _warnings(warnings: Any) -> None:
    # The interpreter calls this one from a finaliser.
    _hide(warnings, "_warn_unawaited_coroutine")


_PATCHES = {
    "abc": _abc,
    "dataclasses": _dataclasses,
    "functools": _functools,
    "json.encoder": _json_encoder,
    "linecache": _linecache,
    "random": _random,
    "re": _re,
    "warnings": _warnings,
}
