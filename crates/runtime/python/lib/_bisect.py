"""Binary search, which CPython makes with no lock. Its first step is one that every edition has."""

from _photofinish import current_edition, look, steps_taken, write

from _calls import call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    type Key = Callable[[Any], Any] | None

__all__ = ["bisect_left", "bisect_right", "insort_left", "insort_right"]


def _search(
    items: Any, x: Any, lo: int, hi: int | None, key: Key, right: bool, step: Callable[[], None]
) -> int:
    if lo < 0:
        raise ValueError("lo must be non-negative")
    step()
    if hi is None or hi == -1:
        hi = len(items)
    while lo < hi:
        middle = (lo + hi) // 2
        steps = steps_taken()
        probe = items[middle] if key is None else key(items[middle])
        if (not x < probe) if right else probe < x:
            lo = middle + 1
        else:
            hi = middle
        if steps_taken() != steps and not current_edition():
            step()
    return lo


def _insert(items: Any, x: Any, lo: int, hi: int | None, key: Key, right: bool) -> None:
    sought = x if key is None else call(key, (x,))
    at = _search(items, sought, lo, hi, key, right, lambda: write(items, "insort"))
    items.insert(at, x)


def bisect_left(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: Key = None) -> int:
    return _search(a, x, lo, hi, key, False, lambda: look(a, x))


def bisect_right(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: Key = None) -> int:
    return _search(a, x, lo, hi, key, True, lambda: look(a, x))


def insort_left(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: Key = None) -> None:
    _insert(a, x, lo, hi, key, False)


def insort_right(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: Key = None) -> None:
    _insert(a, x, lo, hi, key, True)
