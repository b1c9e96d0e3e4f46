"""An event loop's timers. The loop can be late, but its timers keep their order.

A timer has two times. Its *when* is on the clock that the script reads, and sets its order. Its
*deadline* is on the scheduler's clock, which counts from the start of the run and which readings do
not move, so that equal delays stay equal. The first clock is ahead of the second by a *lead*.

A late loop sleeps until the deadline of a pending timer. That only changes what happens at two
kinds of point. Before a new deadline is worked out, it makes that timer start later. When timers
fall due, it lets more of them fall due in the same turn, or amid the work that they set off.

One task sleeps for 0.1 s, and then another for 0.2 s: the first always wakes first. The other way
round, the loop can be late until 0.2 s before the shorter sleep begins, and that one wakes second.

A sleep often stands for work, which could take longer. So a hold-up may also let other timers
*overtake* one. CPython never does that, so such a run is only supposed: it can rule out a proof,
and is never shown.
"""

import time

import _photofinish
from _photofinish import current_edition, now

import _run
from _calls import Method

from . import futures, tasks, timeouts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from _photofinish import Gates

_CLOCK_AT_START = time._UPTIME_NS / 1e9
_READING = time._READING_NS / 1e9
_NEVER = float("inf")
# Deadlines are rounded to a nanosecond.
_SLACK = 2e-9
# Lateness never makes a timeout fire that is longer than this.
_LONGEST_SHORT_TIMEOUT = 2
# What a timer wakes can take several turns, and the next timer can fall due in any. There is a
# limit, since a task that polls would give no end of them.
_TURNS_FOLLOWED = 8
_TIMEOUT_CALLBACKS = (
    timeouts.Timeout._on_timeout,
    tasks._release_waiter,
    tasks._AsCompletedIterator._handle_timeout,
)


def _is_timeout(callback: Any) -> bool:
    function = callback.__func__ if type(callback) is Method else callback
    return any(function is each for each in _TIMEOUT_CALLBACKS)


def _least_lead() -> float:
    """Between the last reading of the clock and the next."""
    return (_run.clock_readings + 0.5) * _READING


class Timers:
    """Its methods work within a step on `gates`, and take another if the loop is late."""

    def __init__(self, gates: Gates) -> None:
        self._gates = gates
        # In the order that they will fire.
        self._timers: list[Any] = []
        self._deadlines: list[float] = []
        # The deadline of each long timeout, by the timer's `id`.
        self._long: dict[int, float] = {}
        # At the reading that the next `call_at` is likely to be counting from.
        self._lead = 0.0
        self._turns_to_follow = 0
        self._overtaken: object = None

    def note_reading(self, reading: float) -> float:
        self._lead = reading - _CLOCK_AT_START - now()
        return reading

    def library_time(self, for_deadline: bool) -> float:
        """The time that the script would read, with no step."""
        if not for_deadline:
            return _CLOCK_AT_START + now() + _least_lead()
        self._risk_lateness()
        return self.note_reading(_CLOCK_AT_START + now() + _least_lead())

    def after(self, delay: float) -> tuple[float, float]:
        """The when and the deadline of a timer that is set now."""
        if delay != _NEVER:
            self._risk_lateness()
        deadline = now() + delay
        return _CLOCK_AT_START + round(deadline + _least_lead(), 9), deadline

    def deadline_at(self, when: float, callback: object) -> float:
        keeps_lead = self._lead and not _is_timeout(callback) and not current_edition()
        return when - _CLOCK_AT_START - (0 if keeps_lead else self._lead)

    def add(self, timer: Any, deadline: float) -> Any:
        timers, deadlines = self._timers, self._deadlines
        deadline, at = round(deadline, 9), len(timers)
        while at and timers[at - 1]._when > timer._when + _SLACK:
            at -= 1
        # Leads differ, which must not put the deadlines out of order.
        deadline = min([max([deadline, *deadlines[at - 1 : at]]), *deadlines[at : at + 1]])
        timers.insert(at, timer)
        deadlines.insert(at, deadline)
        is_long = _LONGEST_SHORT_TIMEOUT + _SLACK < deadline - now() < _NEVER
        if is_long and _is_timeout(timer._callback):
            _photofinish.assume("long-timeouts")
            self._long[id(timer)] = deadline
        return timer

    def remove(self, timer: object) -> None:
        for at, each in enumerate(self._timers):
            if each is timer:
                self._pop(at)
                return

    def _pop(self, at: int) -> Any:
        del self._deadlines[at]
        timer = self._timers.pop(at)
        if self._long:
            self._long.pop(id(timer), None)
        return timer

    def clear(self) -> None:
        self._timers.clear()
        self._deadlines.clear()
        self._long.clear()

    def time_to_next(self) -> float | None:
        if not self._deadlines or self._deadlines[0] == _NEVER:
            return None
        return max(round(self._deadlines[0] - now(), 9), 0)

    def _is_due(self) -> bool:
        return bool(self._deadlines) and self._deadlines[0] <= now() + _SLACK

    def take_due(self, busy: bool) -> list[Any]:
        """At the start of a turn, which is `busy` if the last one left work for it."""
        if self._is_due():
            if not current_edition():
                return self._take_due()
            self._turns_to_follow = _TURNS_FOLLOWED
        elif busy and self._turns_to_follow:
            self._turns_to_follow -= 1
        else:
            self._turns_to_follow = 0
            return []
        self._risk_lateness()
        if self._long and _photofinish.lateness() and min(self._long.values()) <= now() + _SLACK:
            _photofinish.dismiss()
        return self._take_due()

    def _risk_lateness(self) -> None:
        if not self._deadlines:
            return
        first = now() + _SLACK
        last = min(self._long.values(), default=_NEVER)
        offered = [each for each in dict.fromkeys(self._deadlines) if first < each < last]
        if not offered or not current_edition():
            return
        chosen = _photofinish.late_timer(offered)
        if chosen is not None:
            _photofinish.sleep(round(offered[chosen] - now(), 9))
            self._gates.step()

    def _take_due(self) -> list[Any]:
        due = []
        while self._is_due():
            timer = self._pop(0)
            after = None if timer is self._overtaken else self._risk_overtaking(timer)
            if after is None:
                due.append(timer)
            else:
                self._overtaken = timer
                self._timers.insert(after + 1, timer)
                self._deadlines.insert(after + 1, self._deadlines[after])
        return due

    def _risk_overtaking(self, timer: Any) -> int | None:
        """The index of the timer that this one must follow, if that is the run's hold-up."""
        if not current_edition():
            return _photofinish.late_timer(self._deadlines)
        last = min(self._long.values(), default=_NEVER)
        offered = [each for each in self._deadlines if each < last]
        if not offered or timer._callback is not futures._set_result_unless_cancelled:
            return None
        after = _photofinish.late_timer(offered)
        if after is not None:
            _photofinish.suppose(
                "depends on which of two calls of asyncio.sleep ends first. The loop keeps their "
                "order, but real work in their place would not"
            )
        return after
