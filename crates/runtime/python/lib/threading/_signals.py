"""Conditions, semaphores and events. Their state has private names, to stay clear of subclasses."""

from __future__ import annotations

from _photofinish import Gates, Lock, RLock, current_edition, untracked_if_concurrent

import _run
from _calls import call
from _insides import View, seal, setting
from _timeouts import TIMEOUT_MAX, check_length, deadline_after, patience, time_left, watch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from _photofinish import Contents

OPEN = 1


def describe(target: object, state: str) -> str:
    kind = type(target)
    return f"<{kind.__module__}.{kind.__qualname__} at {id(target):#x}: {state}>"


class _ForeignLock:
    """Gives a lock of the script's own making the three methods that a condition needs."""

    def __init__(self, lock: Any) -> None:
        self.lock = lock
        for name in ("_is_owned", "_release_save", "_acquire_restore"):
            if hasattr(lock, name):
                setattr(self, name, getattr(lock, name))

    def _is_owned(self) -> bool:
        if self.lock.acquire(False):
            self.lock.release()
            return False
        return True

    def _release_save(self) -> None:
        self.lock.release()

    def _acquire_restore(self, saved: object) -> None:
        self.lock.acquire()


class Condition:
    def __init__(self, lock: Any = None) -> None:
        if lock is None:
            lock = RLock()
            lock._belong_to(self)
        self._lock = lock
        self.__inner: Any = lock if isinstance(lock, (Lock, RLock)) else _ForeignLock(lock)
        self.acquire = lock.acquire
        self.release = lock.release
        self.locked = lock.locked
        self.__gates = Gates(self, "Condition", 0, self.__contents)
        self.__waiters: list[Gates] = []

    def __contents(self) -> Contents:
        return tuple(self.__waiters)

    def __enter__(self) -> Any:
        return self._lock.__enter__()

    def __exit__(self, *exception: object) -> Any:
        return self._lock.__exit__(*exception)

    def __repr__(self) -> str:
        self.__gates.look()
        waiting = len(self.__waiters)
        return f"<Condition({self._lock}, {waiting})>"

    @property
    def _waiters(self) -> View:
        return View("Condition._waiters", self.__gates, lambda: self.__waiters)

    def _is_owned(self) -> Any:
        return self.__inner._is_owned()

    def _release_save(self) -> object:
        return self.__inner._release_save()

    def _acquire_restore(self, saved: object) -> None:
        self.__inner._acquire_restore(saved)

    def wait(self, timeout: float | None = None) -> bool:
        timeout = patience(timeout)
        gates, lock = self.__gates, self.__inner
        gates.step()
        if not lock._is_owned():
            raise RuntimeError("cannot wait on un-acquired lock")
        check_length(timeout)
        waiter = Gates(self, "Condition", 0, tuple)
        waiter.borrow()
        self.__waiters.append(waiter)
        gates.set_quietly(0)
        gates.note("wait", "wait")
        saved = lock._release_save()
        woken = waiter.watch(OPEN, "wait", timeout)
        gates.note("wake" if woken else "give-up", "wait")
        lock._acquire_restore(saved)
        # Until it has the lock back, a waiter that gave up can still use up a `notify`.
        if not woken and not waiter.open:
            self.__waiters.remove(waiter)
            gates.set_quietly(0)
        waiter.give_back()
        return woken

    def wait_for(self, predicate: Callable[[], Any], timeout: float | None = None) -> Any:
        deadline = None
        result = call(predicate)
        while not truth(result):
            if timeout is not None:
                if deadline is None:
                    deadline = deadline_after(timeout)
                elif not (timeout := time_left(deadline)):
                    break
            self.wait(timeout)
            result = call(predicate)
        return result

    def notify(self, n: int = 1) -> None:
        self.__wake(n, "notify")

    def notify_all(self) -> None:
        if type(self).notify is not Condition.notify and current_edition():
            self.notify(len(self._waiters))
        else:
            self.__wake(None, "notify_all")

    def notifyAll(self) -> None:  # noqa: N802
        _run.deprecated("notifyAll", "use notify_all()")
        self.notify_all()

    def __wake(self, most: int | None, method: str) -> None:
        self.__gates.step()
        if not self.__inner._is_owned():
            raise RuntimeError("cannot notify on un-acquired lock")
        waiters = self.__waiters
        woken = 0
        while waiters and (most is None or woken < most):
            waiters.pop(0).set(OPEN)
            woken += 1
        self.__gates.note("signal", method, ..., woken)


seal(Condition, "_waiters")


def truth(value: object) -> bool:
    """A predicate may return a container, and testing that reads it."""
    return value is True or (value is not False and call(bool, (value,)))


class Semaphore:
    def __init__(self, value: int = 1) -> None:
        if value < 0:
            raise ValueError("semaphore initial value must be >= 0")
        self.__value = value
        self.__gates = Gates(self, "Semaphore", OPEN if value else 0, self.__contents)

    def __contents(self) -> Contents:
        return self.__value, vars(self).get("_initial_value")

    def __repr__(self) -> str:
        return describe(self, f"value={self._value}")

    @property
    def _value(self) -> int:
        """Private in CPython, but teaching examples print it."""
        self.__gates.look()
        self.__gates.note("read", "_value", self.__value)
        return self.__value

    @_value.setter
    def _value(self, value: int) -> None:
        """CPython would wake nobody, which gates cannot express."""
        self.__gates.step()
        if value and not self.__value:
            untracked_if_concurrent("raises a semaphore's _value from zero")
        self.__value = value
        self.__gates.set(OPEN if value else 0)

    def acquire(self, blocking: bool = True, timeout: float | None = None) -> bool:
        gates = self.__gates
        if blocking and timeout is not None and timeout > TIMEOUT_MAX:
            acquired = watch(gates, OPEN, "acquire", timeout)
        elif blocking:
            acquired = gates.take(OPEN, "acquire", patience(timeout))
        elif timeout is not None:
            raise ValueError("can't specify timeout for non-blocking acquire")
        else:
            gates.look()
            acquired = self.__value != 0
        if acquired:
            self.__value -= 1
            gates.set(OPEN if self.__value else 0)
            if blocking and timeout is None:
                gates.role("enter")
        gates.note("acquire" if acquired else "give-up", "acquire", self.__value)
        return acquired

    __enter__ = acquire

    def release(self, n: int = 1) -> None:
        self.__give_back(n, False)

    def __exit__(self, t: object, v: object, tb: object) -> None:
        self.release()

    def __give_back(self, n: int, bounded: bool) -> None:
        if n < 1:
            raise ValueError("n must be one or more")
        self.__gates.step()
        if bounded and self.__value + n > vars(self)["_initial_value"]:
            raise ValueError("Semaphore released too many times")
        self.__value += n
        self.__gates.set(OPEN)
        if n == 1:
            self.__gates.role("leave")
        self.__gates.note("release", "release", self.__value)


seal(Semaphore, "_cond _value")


class BoundedSemaphore(Semaphore):
    _initial_value = setting("_initial_value", "_Semaphore__gates")

    def __init__(self, value: int = 1) -> None:
        super().__init__(value)
        vars(self)["_initial_value"] = value

    def __repr__(self) -> str:
        return describe(self, f"value={self._value}/{self._initial_value}")

    def release(self, n: int = 1) -> None:
        self._Semaphore__give_back(n, True)  # type: ignore[attr-defined]


class Event:
    def __init__(self) -> None:
        self.__flag = False
        self.__gates = Gates(self, "Event", 0, self.__contents)
        # Opened by the next `set` and never shut, so a `clear` cannot take the signal back.
        self.__signal = Gates(self, "Event", 0, tuple)

    def __contents(self) -> Contents:
        return self.__flag, self.__signal

    def __repr__(self) -> str:
        return describe(self, "set" if Event.is_set(self) else "unset")

    def is_set(self) -> bool:
        self.__gates.look()
        self.__gates.note("read", "is_set", self.__flag)
        return self.__flag

    _flag = property(is_set)

    def isSet(self) -> bool:  # noqa: N802
        _run.deprecated("isSet", "use is_set()")
        return self.is_set()

    def set(self) -> None:
        self.__gates.step()
        if not self.__flag:
            self.__flag = True
            self.__gates.set(OPEN)
            self.__signal.set(OPEN)
        self.__gates.note("signal", "set", True)

    def clear(self) -> None:
        self.__gates.step()
        if self.__flag:
            self.__flag = False
            self.__gates.set(0)
            self.__signal = Gates(self, "Event", 0, tuple)
        self.__gates.note("write", "clear", False)

    def wait(self, timeout: float | None = None) -> bool:
        gates = self.__gates
        gates.look()
        if self.__flag:
            gates.note("wake", "wait", True)
            return True
        timeout = patience(timeout)
        check_length(timeout)
        gates.note("wait", "wait", False)
        woken = self.__signal.watch(OPEN, "wait", timeout)
        gates.note("wake" if woken else "give-up", "wait", woken)
        return woken


seal(Event, "_cond _flag")
