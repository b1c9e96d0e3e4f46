"""CPython's `queue`, with each operation as one step.

That is only exact while the script stays outside. Once it takes the queue's mutex or a condition,
assigns to its state, or supplies its storage, the queue is *opened up*: it gets a real lock and
conditions, and `_locked_queue` does the work from then on. Opening up opens every gate for good.
So each operation first takes its usual step, and then finds out which kind of queue this is, and a
thread that was waiting starts again on the real condition.
"""

from __future__ import annotations

import _heapq
import threading
from _collections import deque
from _queue import Empty, SimpleQueue, check_timeout

from _photofinish import Gates, atomic, current_edition

import _locked_queue
import _steps
from _calls import call
from _insides import glance, stored
from _locked_queue import Full, ShutDown
from _timeouts import deadline_after, time_left, watch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from _photofinish import Contents

__all__ = ["Empty", "Full", "LifoQueue", "PriorityQueue", "Queue", "ShutDown", "SimpleQueue"]

_UNLOCKED, _CAN_GET, _CAN_PUT = 1, 2, 4
_ALL_DONE = 1
_CONDITIONS = ("not_empty", "not_full", "all_tasks_done")
_STATE = ("is_shutdown", "maxsize", "mutex", "queue", "unfinished_tasks", *_CONDITIONS)
_GenericAlias: Any = type(list[int])


class _Mutex:
    """`Queue.mutex` in the first edition, where a queue is never opened up."""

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


class _Model:
    """What a queue needs besides the attributes that CPython's has."""

    def __init__(self, queue: Queue, maxsize: int) -> None:
        fields = vars(queue)
        self.gates = Gates(queue, "Queue", _UNLOCKED | _CAN_PUT, lambda: self.items(fields))
        self.gates.make_dealer()
        # Apart from the items, so that `task_done` and `get` do not conflict.
        self.tasks = Gates(queue, "Queue", _ALL_DONE, lambda: (fields["unfinished_tasks"],))
        self.bounded = isinstance(maxsize, (int, float)) and maxsize > 0
        self.customised = type(queue) is not Queue and _is_customised(type(queue))
        self.revealed = self.opened_up = False
        # Whether `_put`, `_get` or `_qsize` is being called as a part of the queue's own step.
        self.busy = False

    def items(self, fields: dict[str, Any]) -> Contents:
        if self.revealed or self.opened_up or self.customised:
            return None
        return fields["is_shutdown"], *fields["queue"]

    def run(self, hook: Any, *args: object) -> Any:
        outer, self.busy = self.busy, True
        try:
            with atomic():
                return hook(*args)
        finally:
            self.busy = outer

    def size(self, queue: Queue) -> Any:
        return self.run(queue._qsize) if self.customised else len(queue.__dict__["queue"])

    def open_gates(self, queue: Queue) -> int:
        fields = queue.__dict__
        size, shut_down = self.size(queue), fields["is_shutdown"]
        can_get = size or shut_down
        can_put = shut_down or not 0 < fields["maxsize"] <= size
        return _UNLOCKED | (_CAN_GET if can_get else 0) | (_CAN_PUT if can_put else 0)

    def admit(self, queue: Queue, gate: int, call: str, block: bool, timeout: float | None) -> bool:
        """Take the step of a `put` or a `get`. One that gives up has only read the queue."""
        gates = self.gates
        if self.revealed and not self.opened_up and gates.open & _UNLOCKED:
            # The script may have made room or added items by hand, which opens no gate.
            actual = self.open_gates(queue)
            if actual & gate and not gates.open & gate:
                gates.set(actual)
        while watch(gates, gate if block else _UNLOCKED, call, timeout if block else None):
            if self.opened_up:
                return True
            # The script may have changed the items without the mutex.
            actual = self.open_gates(queue)
            if actual & gate:
                return True
            if not block:
                break
            gates.set(actual)
        gates.note("give-up", call)
        return False

    def count(self, queue: Queue, unfinished: int) -> None:
        queue.__dict__["unfinished_tasks"] = unfinished
        self.tasks.set(0 if unfinished else _ALL_DONE)

    def open_up(self, queue: Queue) -> bool:
        """Within the current step. False in the first edition."""
        glance(self.gates)
        if self.opened_up or not current_edition():
            return self.opened_up
        self.opened_up = True
        mutex = queue.__dict__["mutex"] = threading.Lock()
        mutex._belong_to(queue)
        for name in _CONDITIONS:
            queue.__dict__[name] = threading.Condition(mutex)
        self.gates.set(_UNLOCKED | _CAN_GET | _CAN_PUT)
        self.tasks.set(_ALL_DONE)
        return True


def _model_of(queue: Queue) -> _Model | None:
    """None until `Queue.__init__` has made the storage."""
    return vars(queue).get("_Queue__model")


def _read(queue: Queue, name: str) -> Any:
    model = _model_of(queue)
    if model is None:
        return stored(queue, name)
    if name == "queue":
        # Covered only now, since a queue that is opened up first has no need of it.
        glance(model.gates)
        if not model.opened_up and not model.busy:
            model.revealed = True
            model.gates.cover(stored(queue, name))
    elif name == "unfinished_tasks":
        model.tasks.look()
        if not model.opened_up:
            model.tasks.note("read", name, queue.__dict__[name])
    elif name in ("maxsize", "is_shutdown"):
        model.gates.look()
    elif not model.open_up(queue) and name == "mutex":
        return _Mutex(model.gates, lambda: model.open_gates(queue))
    return stored(queue, name)


def _write(queue: Queue, name: str, value: Any) -> None:
    model = _model_of(queue)
    if model is None:
        vars(queue)[name] = value
    elif model.open_up(queue):
        gates = model.tasks if name == "unfinished_tasks" else model.gates
        # A step later, so that threads which were waiting can be waiting again by then.
        gates.step()
        queue.__dict__[name] = value
        gates.set(gates.open)
    elif name == "unfinished_tasks":
        model.tasks.step()
        model.count(queue, value)
    elif name == "maxsize":
        model.gates.take(_UNLOCKED, name)
        queue.__dict__[name], model.bounded = value, value > 0
        model.gates.set(model.open_gates(queue))
    else:
        queue.__dict__[name] = value


def _attribute(name: str) -> Any:
    return property(lambda queue: _read(queue, name), lambda queue, new: _write(queue, name, new))


def _is_stepwise(queue: Queue) -> bool:
    """Whether a use of the storage needs steps, as it is no part of one of the queue's own."""
    model = queue.__dict__.get("_Queue__model")
    return model is not None and not model.busy and model.open_up(queue)


def _use_storage(queue: Queue, method: str, *args: object) -> Any:
    if _is_stepwise(queue):
        return call(getattr(_steps.get(queue, "queue"), method), args)
    return getattr(stored(queue, "queue"), method)(*args)


def _is_customised(kind: type[Queue]) -> bool:
    """Whether a subclass has its own storage, or hides one of the properties."""
    hooks = (kind._init, kind._put, kind._get, kind._qsize)
    return any(getattr(hook, "__module__", None) != __name__ for hook in hooks) or any(
        getattr(kind, name) is not getattr(Queue, name) for name in _STATE
    )


class Queue:
    __class_getitem__: Any = classmethod(_GenericAlias)
    is_shutdown, maxsize, mutex, queue, unfinished_tasks = map(_attribute, _STATE[:5])
    not_empty, not_full, all_tasks_done = map(_attribute, _CONDITIONS)

    def __init__(self, maxsize: int = 0) -> None:
        fields = vars(self)
        fields.pop("_Queue__model", None)
        self.maxsize = maxsize
        self._init(maxsize)
        fields.update(is_shutdown=False, unfinished_tasks=0)
        model = self.__model = _Model(self, fields.get("maxsize", maxsize))
        if model.customised and not model.open_up(self):
            model.gates.set_quietly(model.open_gates(self))

    def put(self, item: object, block: bool = True, timeout: float | None = None) -> None:
        model = self.__model
        patience = timeout if block and model.bounded else None
        check_timeout(block, patience)
        deadline = deadline_after(patience)
        if not model.admit(self, _CAN_PUT, "put" if block else "put_nowait", block, patience):
            raise Full
        if model.opened_up:
            left = timeout if deadline is None else time_left(deadline)
            return _locked_queue.add(self, item, block, left)
        if self.__dict__["is_shutdown"]:
            raise ShutDown
        try:
            model.run(self._put, item)
        finally:
            model.gates.set(model.open_gates(self))
        model.count(self, self.__dict__["unfinished_tasks"] + 1)
        return model.gates.note("signal", "put", item)

    def get(self, block: bool = True, timeout: float | None = None) -> Any:
        model, call = self.__model, "get" if block else "get_nowait"
        check_timeout(block, timeout)
        deadline = deadline_after(timeout) if block else None
        if not model.admit(self, _CAN_GET, call, block, timeout):
            raise Empty
        if model.opened_up:
            return _locked_queue.remove(self, block, time_left(deadline))
        if not model.size(self):
            raise ShutDown
        try:
            item = model.run(self._get)
        finally:
            model.gates.set(model.open_gates(self))
        model.gates.deal()
        model.gates.note("take", call, item)
        return item

    def put_nowait(self, item: object) -> None:
        return self.put(item, block=False)

    def get_nowait(self) -> Any:
        return self.get(block=False)

    def __size(self, call: str) -> Any:
        model = self.__model
        model.gates.watch(_UNLOCKED, call)
        return _locked_queue.size(self) if model.opened_up else model.size(self)

    def qsize(self) -> Any:
        size = self.__size("qsize")
        self.__model.gates.note("read", "qsize", size)
        return size

    def empty(self) -> bool:
        empty = not self.__size("empty")
        self.__model.gates.note("read", "empty", empty)
        return empty

    def full(self) -> bool:
        model, size = self.__model, self.__size("full")
        maxsize = _steps.get(self, "maxsize") if model.opened_up else self.__dict__["maxsize"]
        full: bool = 0 < maxsize <= size
        model.gates.note("read", "full", full)
        return full

    def task_done(self) -> None:
        model = self.__model
        model.tasks.step()
        if model.opened_up:
            return _locked_queue.task_done(self)
        unfinished = self.__dict__["unfinished_tasks"] - 1
        if unfinished < 0:
            raise ValueError("task_done() called too many times")
        model.count(self, unfinished)
        return model.tasks.note("signal", "task_done", ..., unfinished)

    def join(self) -> None:
        model = self.__model
        model.tasks.watch(_ALL_DONE, "join")
        if model.opened_up:
            _locked_queue.join(self)
        model.tasks.note("wake", "join")

    def shutdown(self, immediate: bool = False) -> None:
        model = self.__model
        model.gates.take(_UNLOCKED, "shutdown")
        if model.opened_up:
            return _locked_queue.shut_down(self, immediate)
        self.__dict__["is_shutdown"] = True
        while immediate and model.size(self):
            model.run(self._get)
            model.count(self, max(self.__dict__["unfinished_tasks"] - 1, 0))
        model.gates.set(model.open_gates(self))
        return model.gates.note("signal", "shutdown")

    def _init(self, maxsize: int) -> None:
        self.queue = deque()

    def _qsize(self) -> Any:
        return _use_storage(self, "__len__")

    def _put(self, item: object) -> None:
        _use_storage(self, "append", item)

    def _get(self) -> Any:
        return _use_storage(self, "popleft")


class PriorityQueue(Queue):
    def _init(self, maxsize: int) -> None:
        self.queue = []

    def _put(self, item: object) -> None:
        if _is_stepwise(self):
            _heapq.heappush(_steps.get(self, "queue"), item)
        else:
            _heapq.push_within_step(stored(self, "queue"), item)

    def _get(self) -> Any:
        if _is_stepwise(self):
            return _heapq.heappop(_steps.get(self, "queue"))
        return _heapq.pop_within_step(stored(self, "queue"))


class LifoQueue(Queue):
    def _init(self, maxsize: int) -> None:
        self.queue = []

    def _get(self) -> Any:
        return _use_storage(self, "pop")
