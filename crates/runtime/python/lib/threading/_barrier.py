"""A barrier, whose waiters wake without touching each other."""

from __future__ import annotations

from _photofinish import Gates

from _calls import call
from _insides import seal
from _timeouts import check_length, patience

from ._signals import OPEN, describe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from _photofinish import Contents


class BrokenBarrierError(RuntimeError):
    pass


class _Round:
    """The threads that will pass together."""

    def __init__(self, barrier: Barrier) -> None:
        self.gates = Gates(barrier, "Barrier", 0, self.contents)
        self.waiting = 0
        self.broken = False

    def contents(self) -> Contents:
        return (self.broken,)

    def end(self, broken: bool) -> None:
        self.broken = broken
        self.gates.set(OPEN)


class Barrier:
    def __init__(
        self, parties: int, action: Callable[[], object] | None = None, timeout: float | None = None
    ) -> None:
        if parties < 1:
            raise ValueError("parties must be >= 1")
        self.__parties = parties
        self.__action = action
        self.__timeout = timeout
        self.__broken = False
        # Shut while the action runs, when CPython holds the barrier's lock.
        self.__gates = Gates(self, "Barrier", OPEN, self.__contents)
        self.__filling = _Round(self)
        # Released, but its threads may not have woken yet, and `abort` still reaches them.
        self.__draining: _Round | None = None

    def __contents(self) -> Contents:
        return self.__broken, self.__filling, self.__filling.waiting, self.__draining

    def __repr__(self) -> str:
        state = "broken" if self.broken else f"waiters={self.n_waiting}/{self.parties}"
        return describe(self, state)

    def wait(self, timeout: float | None = None) -> int:
        timeout = patience(self.__timeout if timeout is None else timeout)
        gates = self.__gates
        gates.take(OPEN, "wait")
        if self.__broken:
            raise BrokenBarrierError
        self.__draining = None
        group = self.__filling
        index = group.waiting
        if index + 1 != self.__parties:
            check_length(timeout)
        group.waiting += 1
        gates.set(OPEN)
        if group.waiting == self.__parties:
            self.__release(group)
            return index
        gates.note("wait", "wait")
        if not group.gates.watch(OPEN, "wait", timeout):
            gates.take(OPEN, "wait")
            if not group.gates.open:
                gates.note("give-up", "wait")
                self.__break()
        if group.broken:
            raise BrokenBarrierError
        gates.note("wake", "wait")
        return index

    def __release(self, group: _Round) -> None:
        if self.__action:
            self.__gates.set(0)
            try:
                call(self.__action)
            except BaseException:
                self.__gates.step()
                self.__break()
                raise
            self.__gates.step()
            self.__gates.set(OPEN)
        group.end(broken=False)
        self.__draining, self.__filling = group, _Round(self)
        self.__gates.note("signal", "wait", ..., group.waiting - 1)

    def __break(self) -> None:
        self.__broken = True
        self.__filling.end(broken=True)
        if self.__draining is not None:
            self.__draining.end(broken=True)
        self.__gates.set(OPEN)

    def reset(self) -> None:
        self.__gates.take(OPEN, "reset")
        self.__filling.end(broken=True)
        self.__filling = _Round(self)
        self.__broken = False
        self.__gates.set(OPEN)
        self.__gates.note("signal", "reset")

    def abort(self) -> None:
        self.__gates.take(OPEN, "abort")
        self.__break()
        self.__gates.note("signal", "abort")

    @property
    def parties(self) -> int:
        return self.__parties

    _parties = parties
    _action = property(lambda self: self.__action)
    _timeout = property(lambda self: self.__timeout)

    @property
    def n_waiting(self) -> int:
        self.__gates.look()
        waiting = 0 if self.__broken else self.__filling.waiting
        self.__gates.note("read", "n_waiting", waiting)
        return waiting

    @property
    def broken(self) -> bool:
        self.__gates.look()
        self.__gates.note("read", "broken", self.__broken)
        return self.__broken


seal(Barrier, "_action _break _cond _count _enter _exit _parties _release _state _timeout _wait")
