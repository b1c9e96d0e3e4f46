"""`functools.lru_cache` as CPython's built-in one behaves: a step to look, and one to store."""

import _photofinish
from _photofinish import Gates, atomic

from _calls import call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_MISSING = object()
_KEYWORDS = object()


def _key(args: tuple[object, ...], kwargs: dict[str, object], typed: bool) -> object:
    if not kwargs and not typed:
        return args[0] if len(args) == 1 and type(args[0]) in (int, str) else args
    types = [type(value) for value in (*args, *kwargs.values())] if typed else ()
    return (*args, _KEYWORDS, *kwargs.items(), *types)


def wrap(function: Callable[..., Any], maxsize: int | None, typed: bool, info: Any) -> Any:
    if _photofinish.importing():
        return _wrap_for_library(function, maxsize, typed, info)
    results: dict[object, object] = {}
    hits = misses = 0

    def wrapper(*args: object, **kwargs: object) -> object:
        nonlocal hits, misses
        key = _key(args, kwargs, typed)
        # Counting commutes, so it passes for a read, and `cache_info` for a write.
        gates.look()
        with atomic():
            result = results.get(key, _MISSING) if maxsize != 0 else _MISSING
            if result is not _MISSING and maxsize and next(reversed(results)) != key:
                results[key] = results.pop(key)
                gates.set(0)
        gates.note("read", "in", ..., result is not _MISSING)
        _photofinish.changed()
        if result is not _MISSING:
            hits += 1
            return result
        misses += 1
        result = call(function, args, kwargs)
        if maxsize != 0:
            gates.step()
            with atomic():
                if maxsize is None:
                    results[key] = result
                elif results.setdefault(key, result) is result and len(results) > maxsize:
                    del results[next(iter(results))]
            gates.set(0)
            gates.note("write", "store", result)
        return result

    def cache_info() -> object:
        gates.step()
        return info(hits, misses, maxsize, len(results))

    def cache_clear() -> None:
        nonlocal hits, misses
        gates.step()
        results.clear()
        hits = misses = 0
        gates.set(0)
        gates.note("write", "cache_clear")

    gates = Gates(wrapper, "lru_cache")
    vars(wrapper).update(cache_info=cache_info, cache_clear=cache_clear)
    return wrapper


def _wrap_for_library(
    function: Callable[..., Any], maxsize: int | None, typed: bool, info: Any
) -> Any:
    """This cache outlives the run, so a miss must look the same as a hit."""
    from _functools import _lru_cache_wrapper

    cached = _lru_cache_wrapper(function, maxsize, typed, info)

    def wrapper(*args: object, **kwargs: object) -> object:
        return _photofinish.unobserved(cached, *args, **kwargs)

    vars(wrapper).update(cache_info=cached.cache_info, cache_clear=cached.cache_clear)
    return wrapper
