"""One run of a program on CPython, with its threads in a chosen order.

The program's threads are real, but only the one that holds the *baton* runs. At a *pause* it may
hand the baton on. A pause at which several threads could run is a *decision*; by default the same
thread goes on, or else the first that can. A *schedule* lists the decisions that go another way.

Invariant: every other thread is blocked on its own gate, so a run depends on its schedule alone.

With `v += 1` in two threads, the empty schedule runs one and then the other. Changing the decision
just before the first one stores loses an update. Each run reports the later decisions that it could
have changed, as `forks`.
"""

import _thread
import types

# Real threads are dear to start, so finished ones wait here for the next run.
idle = []


class Carrier:
    """A real thread, which runs one of the program's threads at a time."""

    def __init__(self):
        self.gate = closed_gate()
        self.thread = None
        _thread.start_new_thread(self.serve, ())

    def serve(self):
        while True:
            self.gate.acquire()
            following = self.thread.live()
            idle.append(self)
            following.gate.release()


def closed_gate():
    gate = _thread.allocate_lock()
    gate.acquire()
    return gate


class Thread:
    def __init__(self, run, target=None):
        self.run, self.target = run, target
        self.done = False
        self.awaited = None
        # Being chosen to begin was already a decision, so the first pause would only repeat it.
        self.fresh = target is not None

    def start(self):
        carrier = idle.pop() if idle else Carrier()
        carrier.thread, self.gate = self, carrier.gate
        self.run.threads.append(self)

    def live(self):
        """Runs the target, and gives the thread that goes next."""
        run = self.run
        try:
            self.target()
        except BaseException as error:
            run.escaped = error
        self.done = True
        run.threads.remove(self)
        # Returning from `join` touches nothing, so the joiner may as well go to its next pause.
        joiners = [thread for thread in run.threads if thread.awaited is self]
        run.current = joiners[0] if joiners else run.decide("end")
        return run.current

    def join(self):
        if not self.done:
            self.run.wait_for(self)

    def is_free(self):
        return self.done


class Lock:
    def __init__(self, run):
        self.run, self.held = run, False

    def __enter__(self):
        self.run.wait_for(self)
        self.held = True

    def __exit__(self, *_):
        # No pause: all that another thread could do just before this, it can do just after.
        self.held = False

    def is_free(self):
        return not self.held


class Run:
    def __init__(self, schedule):
        self.schedule = schedule
        self.pending = list(reversed(schedule))
        self.decisions = 0
        self.forks = []
        self.diverged = False
        self.escaped = None
        self.current = Thread(self)
        self.current.gate = closed_gate()
        self.threads = [self.current]
        # What the program gets for `import threading`.
        self.threading = types.SimpleNamespace(
            Thread=lambda target: Thread(self, target),
            Lock=lambda: Lock(self),
            local=_thread._local,
        )

    def pause(self, place):
        """`place` tells pauses apart, so that a replay that strays is noticed."""
        me = self.current
        if me.fresh:
            me.fresh = False
            if me.awaited is None or me.awaited.is_free():
                return
        following = self.decide(place)
        if following is not me:
            self.current = following
            following.gate.release()
            me.gate.acquire()

    def wait_for(self, awaited):
        me = self.current
        me.awaited = awaited
        self.pause("wait")
        me.awaited = None

    def decide(self, place):
        ready = [t for t in self.threads if t.awaited is None or t.awaited.is_free()]
        if len(ready) == 1:
            return ready[0]
        usual = self.current if self.current in ready else ready[0]
        self.decisions += 1
        if not self.pending:
            self.forks += [
                (self.decisions, place, index) for index, t in enumerate(ready) if t is not usual
            ]
        elif self.pending[-1][0] == self.decisions:
            _, expected, index = self.pending.pop()
            if expected == place and index < len(ready):
                return ready[index]
            self.diverged = True
        return usual
