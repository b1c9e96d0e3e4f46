"""The queue that CPython writes in C."""

from __future__ import annotations

from _collections import deque

from _photofinish import Gates

from _timeouts import check_length

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn, Self

_CAN_GET = 2
_GenericAlias: Any = type(list[int])


class Empty(Exception):  # noqa: N818
    pass


def check_timeout(block: bool, timeout: float | None) -> None:
    if block and timeout is not None and timeout < 0:
        raise ValueError("'timeout' must be a non-negative number")


class SimpleQueue:
    __slots__ = ("__gates", "__items", "__weakref__")
    __class_getitem__: Any = classmethod(_GenericAlias)
    __items: deque[object]
    __gates: Gates

    def __new__(cls, *args: object, **kwargs: object) -> Self:
        """A subclass need not call `__init__`."""
        if (args or kwargs) and cls.__init__ is object.__init__:
            raise TypeError(
                f"SimpleQueue() takes no {'positional' if args else 'keyword'} arguments"
            )
        self = object.__new__(cls)
        items = self.__items = deque()
        self.__gates = Gates(self, "Queue", 0, lambda: tuple(items))
        self.__gates.make_dealer()
        return self

    def __reduce__(self) -> NoReturn:
        raise TypeError("cannot pickle '_queue.SimpleQueue' object")

    def put(self, item: object, block: bool = True, timeout: float | None = None) -> None:
        self.__gates.step()
        self.__items.append(item)
        self.__gates.set(_CAN_GET)
        self.__gates.note("signal", "put", item)

    def get(self, block: bool = True, timeout: float | None = None) -> Any:
        gates, call = self.__gates, "get" if block else "get_nowait"
        if block:
            check_timeout(block, timeout)
            check_length(timeout)
            arrived = gates.watch(_CAN_GET, call, timeout)
        else:
            gates.look()
            arrived = bool(self.__items)
        if not arrived:
            gates.note("give-up", call)
            raise Empty
        item = self.__items.popleft()
        gates.set(_CAN_GET if self.__items else 0)
        gates.deal()
        gates.note("take", call, item)
        return item

    # These two do not go through a subclass's `put` and `get`.
    def put_nowait(self, item: object) -> None:
        SimpleQueue.put(self, item)

    def get_nowait(self) -> Any:
        return SimpleQueue.get(self, block=False)

    def qsize(self) -> int:
        self.__gates.look()
        self.__gates.note("read", "qsize", len(self.__items))
        return len(self.__items)

    def empty(self) -> bool:
        self.__gates.look()
        self.__gates.note("read", "empty", not self.__items)
        return not self.__items
