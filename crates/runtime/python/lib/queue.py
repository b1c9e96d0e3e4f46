"""CPython's `queue`, with each operation as one step."""

import _heapq
from _collections import deque

from _photofinish import Gates, atomic

from _boot.refusals import refuse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

__all__ = ["Empty", "Full", "LifoQueue", "PriorityQueue", "Queue", "ShutDown", "SimpleQueue"]

# All three are shut while the script holds `mutex`.
_UNLOCKED, _CAN_GET, _CAN_PUT = 1, 2, 4
_ALL_DONE = 1
_GenericAlias: Any = type(list[int])


class Empty(Exception):  # noqa: N818
    __module__ = "_queue"


class Full(Exception):  # noqa: N818
    pass


class ShutDown(Exception):  # noqa: N818
    pass


def _patience(block: bool, timeout: float | None) -> float | None:
    if block and timeout is not None and timeout < 0:
        raise ValueError("'timeout' must be a non-negative number")
    return timeout


class _Mutex:
    """`Queue.mutex`, which scripts hold to look inside a queue or to clear it."""

    def __init__(self, gates: Gates, reopen: Any) -> None:
        self._gates = gates
        self._reopen = reopen

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        patience = 0 if not blocking else None if timeout < 0 else timeout
        if not self._gates.take(_UNLOCKED, "acquire", patience):
            return False
        self._gates.set_quietly(0)
        self._gates.note("acquire", "acquire")
        return True

    __enter__ = acquire

    def release(self, *exception: object) -> None:
        if self.locked():
            self._gates.set_quietly(self._reopen())
            self._gates.note("release", "release")
        else:
            raise RuntimeError("release unlocked lock")

    __exit__ = release

    def locked(self) -> bool:
        self._gates.look()
        return not self._gates.open & _UNLOCKED


class Queue:
    __class_getitem__: Any = classmethod(_GenericAlias)
    queue: Any

    def __init__(self, maxsize: int = 0) -> None:
        self.__maxsize = maxsize
        self._init(maxsize)
        self.__shut_down = False
        self.__unfinished = 0
        self.__gates = Gates(self, "Queue", _UNLOCKED | _CAN_PUT)
        # Apart from the items, so that `task_done` and `get` do not conflict.
        self.__tasks = Gates(self, "Queue", _ALL_DONE)
        kind = type(self)
        # What the script's own `_put` and `_get` do is tracked as usual.
        ours = kind._put.__module__ == __name__ or kind._get.__module__ == __name__
        if ours and "queue" in self.__dict__:
            self.__gates.cover(self.queue)
        with atomic():
            self.__gates.set_quietly(self.__open_gates())

    def __open_gates(self) -> int:
        size = self._qsize()
        can_get = size or self.__shut_down
        can_put = self.__shut_down or not 0 < self.__maxsize <= size
        return _UNLOCKED | (_CAN_GET if can_get else 0) | (_CAN_PUT if can_put else 0)

    def __admit(self, gate: int, call: str, block: bool, timeout: float | None) -> bool:
        """Take the step of a `put` or a `get`. One that gives up has only read the queue."""
        gates = self.__gates
        while True:
            if not gates.watch(gate if block else _UNLOCKED, call, timeout if block else None):
                break
            # The script may have changed the items without the mutex.
            with atomic():
                actual = self.__open_gates()
            if actual & gate:
                return True
            if not block:
                break
            gates.set(actual)
        gates.note("give-up", call)
        return False

    def put(self, item: object, block: bool = True, timeout: float | None = None) -> None:
        timeout = _patience(block, timeout) if self.__maxsize > 0 else None
        if not self.__admit(_CAN_PUT, "put" if block else "put_nowait", block, timeout):
            raise Full
        if self.__shut_down:
            raise ShutDown
        with atomic():
            try:
                self._put(item)
            finally:
                self.__gates.set(self.__open_gates())
        self.__count(self.__unfinished + 1)
        self.__gates.note("signal", "put", item)

    def get(self, block: bool = True, timeout: float | None = None) -> Any:
        call = "get" if block else "get_nowait"
        if not self.__admit(_CAN_GET, call, block, _patience(block, timeout)):
            raise Empty
        with atomic():
            if not self._qsize():
                raise ShutDown
            try:
                item = self._get()
            finally:
                self.__gates.set(self.__open_gates())
        self.__gates.note("take", call, item)
        return item

    def put_nowait(self, item: object) -> None:
        return self.put(item, block=False)

    def get_nowait(self) -> Any:
        return self.get(block=False)

    def __size(self, call: str) -> int:
        self.__gates.watch(_UNLOCKED, call)
        with atomic():
            return self._qsize()

    def qsize(self) -> int:
        size = self.__size("qsize")
        self.__gates.note("read", "qsize", size)
        return size

    def empty(self) -> bool:
        empty = not self.__size("empty")
        self.__gates.note("read", "empty", empty)
        return empty

    def full(self) -> bool:
        size = self.__size("full")
        full = 0 < self.__maxsize <= size
        self.__gates.note("read", "full", full)
        return full

    def __count(self, unfinished: int) -> None:
        self.__unfinished = unfinished
        self.__tasks.set(0 if unfinished else _ALL_DONE)

    def task_done(self) -> None:
        self.__tasks.step()
        if self.__unfinished <= 0:
            raise ValueError("task_done() called too many times")
        self.__count(self.__unfinished - 1)
        self.__tasks.note("signal", "task_done", ..., self.__unfinished)

    def join(self) -> None:
        self.__tasks.watch(_ALL_DONE, "join")
        self.__tasks.note("wake", "join")

    def shutdown(self, immediate: bool = False) -> None:
        self.__gates.take(_UNLOCKED, "shutdown")
        self.__shut_down = True
        with atomic():
            while immediate and self._qsize():
                self._get()
                self.__count(max(self.__unfinished - 1, 0))
            self.__gates.set(self.__open_gates())
        self.__gates.note("signal", "shutdown")

    @property
    def maxsize(self) -> int:
        if "_Queue__gates" in self.__dict__:
            self.__gates.look()
        return self.__maxsize

    @maxsize.setter
    def maxsize(self, maxsize: int) -> None:
        # A subclass may use it before `__init__` has finished.
        if "_Queue__gates" in self.__dict__:
            self.__gates.take(_UNLOCKED, "maxsize")
            self.__maxsize = maxsize
            with atomic():
                self.__gates.set(self.__open_gates())
        else:
            self.__maxsize = maxsize

    @property
    def is_shutdown(self) -> bool:
        self.__gates.look()
        return self.__shut_down

    @property
    def unfinished_tasks(self) -> int:
        self.__tasks.look()
        self.__tasks.note("read", "unfinished_tasks", self.__unfinished)
        return self.__unfinished

    @unfinished_tasks.setter
    def unfinished_tasks(self, unfinished: int) -> None:
        self.__tasks.step()
        self.__count(unfinished)

    @property
    def mutex(self) -> _Mutex:
        return _Mutex(self.__gates, self.__open_gates)

    @property
    def not_empty(self) -> NoReturn:
        refuse(
            "A queue's inner condition (not_empty, not_full or all_tasks_done)",
            "Use its put(), get() and join() methods, or a threading.Condition of your own.",
        )

    not_full = all_tasks_done = not_empty

    def _init(self, maxsize: int) -> None:
        self.queue = deque()

    def _qsize(self) -> int:
        return len(self.queue)

    def _put(self, item: object) -> None:
        self.queue.append(item)

    def _get(self) -> Any:
        return self.queue.popleft()


class PriorityQueue(Queue):
    def _init(self, maxsize: int) -> None:
        self.queue = []

    def _put(self, item: object) -> None:
        _heapq.push_within_step(self.queue, item)

    def _get(self) -> Any:
        return _heapq.pop_within_step(self.queue)


class LifoQueue(Queue):
    def _init(self, maxsize: int) -> None:
        self.queue = []

    def _get(self) -> Any:
        return self.queue.pop()


class SimpleQueue:
    __module__ = "_queue"
    __class_getitem__: Any = classmethod(_GenericAlias)

    def __init__(self) -> None:
        self.__items: Any = deque()
        self.__gates = Gates(self, "Queue")

    def put(self, item: object, block: bool = True, timeout: float | None = None) -> None:
        self.__gates.step()
        self.__items.append(item)
        self.__gates.set(_CAN_GET)
        self.__gates.note("signal", "put", item)

    def get(self, block: bool = True, timeout: float | None = None) -> Any:
        gates, call = self.__gates, "get" if block else "get_nowait"
        if block:
            arrived = gates.watch(_CAN_GET, call, _patience(block, timeout))
        else:
            gates.look()
            arrived = bool(self.__items)
        if not arrived:
            gates.note("give-up", call)
            raise Empty
        item = self.__items.popleft()
        gates.set(_CAN_GET if self.__items else 0)
        gates.note("take", call, item)
        return item

    def put_nowait(self, item: object) -> None:
        self.put(item)

    def get_nowait(self) -> Any:
        return self.get(block=False)

    def qsize(self) -> int:
        self.__gates.look()
        self.__gates.note("read", "qsize", len(self.__items))
        return len(self.__items)

    def empty(self) -> bool:
        self.__gates.look()
        self.__gates.note("read", "empty", not self.__items)
        return not self.__items
