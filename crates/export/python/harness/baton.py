"""Only the thread that holds the baton runs, so a run depends on its plan and never on luck."""

import _thread
import asyncio
import itertools
import threading
from collections import Counter
from collections.abc import Callable, Iterator

from .plan import Plan, Spot, Stint

SECOND = 10**9
# Work is counted in turns of loops. A thread that is not in a stint gets this many at a time.
SLICE = 1000
real_join = threading.Thread.join


class Runner:
    def __init__(self, thread: threading.Thread) -> None:
        self.thread = thread
        self.has_begun = self.is_exiting = self.has_ended = False
        self.gate = _thread.allocate_lock()
        self.gate.acquire()
        self.visits = Counter[Spot]()
        self.visits_inside = Counter[Spot]()
        # While it waits: for what, how long, on whose lock, and in which event loop.
        self.wish: Callable[[], object] | None = None
        self.deadline: int | None = None
        self.holder: Callable[[], Runner | None] = lambda: None
        self.loop: asyncio.AbstractEventLoop | None = None

    def only_relays(self) -> bool:
        """Whether it is between two of the errands by which a `ThreadPool` feeds its workers."""
        target = getattr(vars(self.thread).get("_target"), "__qualname__", "")
        return target.startswith("Pool._handle_") and (self.wish is not None or not self.has_begun)

    def can_go(self, time: int = -1) -> bool:
        is_due = self.deadline is not None and self.deadline <= time
        return not self.has_ended and (self.wish is None or is_due or bool(self.wish()))


class Baton:
    def __init__(self, plan: Plan, most_turns: int, stop: Callable[[str], Runner]) -> None:
        self.plan, self.most_turns, self.stop = plan, most_turns, stop
        self.holder = Runner(threading.current_thread())
        self.runners, self.leaving = [self.holder], list[threading.Thread]()
        self.outsiders = set[int]()
        self.clock = self.turns = self.last_turn = 0
        self.stint: Stint | None = None
        self.has_arrived = False
        self.detours: list[tuple[Stint, str]] = []
        self.order = self.conduct()

    def is_mine(self) -> bool:
        me = _thread.get_ident()
        return me == self.holder.thread.ident and me not in self.outsiders

    def give_way(self) -> None:
        me, self.holder = self.holder, next(self.order)
        if self.holder is not me:
            self.holder.gate.release()
            if not me.has_ended:
                self.take(me)

    def take(self, me: Runner) -> None:
        me.gate.acquire()
        me.has_begun = True
        while self.leaving:
            real_join(self.leaving.pop())

    def wait(self, wish: Callable[[], object], timeout: float | None = None) -> bool:
        """Stands in for every kind of blocking. Says whether the wish came true in time."""
        me = self.holder
        if not wish() and (timeout is None or timeout > 0):
            me.deadline = None if timeout is None else self.clock + max(round(timeout * SECOND), 1)
            me.wish = wish
            self.turns += SLICE // 10
            self.give_way()
            if me.deadline is not None and not wish():
                self.clock = max(self.clock, me.deadline)
            me.wish = me.deadline = None
        return bool(wish())

    def conduct(self) -> Iterator[Runner]:
        """Gives the thread that is to hold the baton, each time that it is let go."""
        stints, cycle = self.plan.stints, self.plan.cycle
        for stint in stints[:cycle]:
            for index, runner in enumerate(self.runners):
                if runner.only_relays() and runner.can_go():
                    yield from self.follow(Stint(index, after=(None, 0)))
            yield from self.follow(stint)
        if cycle is not None:
            yield from self.go_round(list(stints[cycle:]))
        self.stint = None
        yield from self.share_fairly()

    def follow(self, stint: Stint) -> Iterator[Runner]:
        self.clock = max(self.clock, round(stint.at * SECOND))
        if stint.thread >= len(self.runners):
            return self.detours.append((stint, "was not started"))
        runner, self.stint = self.runners[stint.thread], stint
        self.last_turn = (
            self.turns + self.plan.length + SLICE * min(self.plan.length + 20, 10_000) // 5
        )
        self.has_arrived = any(
            visits[goal[0]] >= goal[1]
            for goal, visits in (
                (stint.before, runner.visits),
                (self.is_past(runner) and stint.inside, runner.visits_inside),
            )
            if goal
        )
        # Rounding may put a deadline a little after the one that was planned.
        end = max(self.clock, round(stint.until * SECOND)) + 20_000
        while not self.has_arrived and self.turns < self.last_turn and runner.can_go(end):
            yield runner
        if stint.before and not self.has_arrived:
            why = "ended" if runner.has_ended else "had to wait" if runner.wish else "kept looping"
            self.detours.append((stint, why))
        return None

    def is_past(self, runner: Runner) -> bool:
        spot, nth = (self.stint and self.stint.after) or (None, 1)
        return (runner.visits[spot] if spot else 0) >= nth

    def go_round(self, stints: list[Stint]) -> Iterator[Runner]:
        """Repeats the cycle of a livelock, for as long as the threads keep to it."""
        for _ in range(100):
            began, earlier = self.clock, [runner.visits.copy() for runner in self.runners]
            for stint in stints:
                yield from self.follow(stint)
            if self.detours or any(self.runners[it.thread].has_ended for it in stints):
                return
            for index, stint in enumerate(stints):
                more = self.runners[stint.thread].visits - earlier[stint.thread]
                stints[index] = stint.later(more, (self.clock - began) / SECOND)
        yield self.stop("hang")

    def share_fairly(self) -> Iterator[Runner]:
        """After the plan, threads take turns. Time passes if none can go, or if they spin."""
        began, runner = self.turns, self.holder
        living, seen = list[Runner](), 0
        for spins in itertools.count():
            # A timer that sets another leaves thousands of ended threads behind.
            living = [it for it in living + self.runners[seen:] if it is runner or not it.has_ended]
            after, seen = living.index(runner) + 1, len(self.runners)
            queue = living[after:] + living[:after]
            deadlines = [it.deadline for it in queue if it.deadline is not None]
            ready = [it for it in queue if it.can_go()]
            if self.turns - began > self.most_turns:
                yield self.stop("hang")
            elif not ready and not deadlines:
                yield self.stop("deadlock")
            elif not ready or (deadlines and self.turns >= self.last_turn and spins % 200 == 199):
                self.clock = max(self.clock, min(deadlines))
                ready = [it for it in queue if it.can_go(self.clock) and not it.can_go()] or ready
            elif self.turns >= self.last_turn:
                self.clock += spins * 1000
            runner, self.last_turn = ready[0], self.turns + SLICE
            yield runner
