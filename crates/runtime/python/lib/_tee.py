"""`itertools.tee`, in Python so that the states of threads which share one can be compared."""

import itertools

from _photofinish import atomic, current_edition

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

_native = itertools.tee


class _Source:
    def __init__(self, items: Iterator[Any]) -> None:
        self.items = items
        self.is_running = False


class _tee:  # noqa: N801 (CPython's name)
    __module__ = "itertools"

    def __init__(self, source: _Source, link: list[Any]) -> None:
        self._source = source
        # Empty, or an item and the next link.
        self._link = link

    def __iter__(self) -> Iterator[Any]:
        return self

    def __next__(self) -> Any:
        link, source = self._link, self._source
        with atomic():
            is_first = not link
            if is_first and source.is_running:
                raise RuntimeError("cannot re-enter the tee iterator")
            if is_first:
                source.is_running = True
        if is_first:
            try:
                link[:] = next(source.items), []
            finally:
                source.is_running = False
        item, self._link = link
        return item

    def __copy__(self) -> Iterator[Any]:
        return _tee(self._source, self._link)


def tee(iterable: Iterable[Any], n: int = 2, /) -> tuple[Iterator[Any], ...]:
    if not current_edition() or type(n) is not int or n <= 0:
        return _native(iterable, n)
    items = iter(iterable)
    first = items if isinstance(items, _tee) else _tee(_Source(items), [])
    return tuple(first.__copy__() for _ in range(n))
