"""The threads of a `ThreadPool`, and the way of a job through them.

A *request* is one call such as `map`, and makes a *job* of each chunk. In CPython a *feeder* thread
queues every job, and a *courier* thread delivers every outcome and runs the callbacks. Here those
threads exist, but a search would pay for every order of their queues. So a caller queues its own
jobs until some request needs the feeder, and a worker delivers its own outcomes until some request
has a callback.

Invariant: what a worker touches to deliver an outcome is written by nothing but the pool's end and
its first callback. So jobs that share nothing never conflict.

For `pool.map(f, [1, 2])`, the caller queues two jobs and waits at the gate of each. A worker takes
one, calls `f` and opens that gate. With `map_async` the caller could go on to change the list, so
the feeder reads it, and from then on queues every job of the pool, to keep them in order.
"""

import threading
from _collections import deque
from _queue import SimpleQueue

import _photofinish
from _photofinish import Gates

import _run
from _boot.refusals import refuse
from _calls import call
from _insides import glance, touch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any, Literal

    from _photofinish import Contents

    type Task = tuple[Callable[..., object], *tuple[Any, ...]]
    # Whether it succeeded, its value or its exception, and the thread that ran it.
    type Outcome = tuple[bool, Any, int]

RUN, CLOSE, TERMINATE = "RUN", "CLOSE", "TERMINATE"
# The one gate of a job, of the queue of jobs, and of the pool's state.
DONE = _NEWS = _STOPPED = 1


class DummyProcess(threading.Thread):
    __module__ = "multiprocessing.dummy"

    def __init__(
        self,
        group: None = None,
        target: Callable[..., object] | None = None,
        name: str | None = None,
        args: Iterable[Any] = (),
        kwargs: dict[str, Any] | None = None,
    ) -> None:
        threading.Thread.__init__(self, group, target, name, args, kwargs)
        self._parent = threading.current_thread()

    def start(self) -> None:
        starter = threading.current_thread()
        if starter is not self._parent:
            raise RuntimeError(f"Parent is {self._parent!r} but current_process is {starter!r}")
        threading.Thread.start(self)

    @property
    def exitcode(self) -> int | None:
        return 0 if self._started.is_set() and not self.is_alive() else None


class Job:
    __slots__ = ("gates", "outcome", "result", "successor")

    def __init__(self, result: Any) -> None:
        self.gates = Gates(result, "Future", 0, self.contents)
        self.result = result
        self.outcome: Outcome | None = None
        # The next job of an `imap`.
        self.successor: Job | None = None

    def contents(self) -> Contents:
        return self.outcome, self.successor


class Works:
    """Nothing here refers to the pool, so that it can be dropped."""

    def __init__(self, pool: object, initializer: Any, initargs: Iterable[Any]) -> None:
        self.initializer, self.initargs = initializer, initargs

        self.admission = Gates(pool, "ThreadPoolExecutor", 0, self._admitted)
        self.state = RUN
        self.results: list[Any] = []
        self.uses_feeder = self.is_joined = False

        self.gates = Gates(pool, "ThreadPoolExecutor", 0, self._queued)
        self.jobs: deque[tuple[Job, Task]] = deque()
        # The requests that have queued some of their jobs and not all.
        self.unfinished = 0
        self.is_closing = self.is_dropping = False

        self.delivery = Gates(pool, "ThreadPoolExecutor", 0, self._delivering)
        self.uses_courier = self.is_discarding = False

        self.requests, self.outcomes = SimpleQueue(), SimpleQueue()

    def _admitted(self) -> Contents:
        return self.state, self.uses_feeder, self.is_joined, *self.results

    def _queued(self) -> Contents:
        return self.unfinished, self.is_closing, self.is_dropping, *self.jobs

    def _delivering(self) -> Contents:
        return self.uses_courier, self.is_discarding

    def start(self, count: int) -> None:
        """The threads are named after their targets, as CPython's are."""
        self.workers = tuple(DummyProcess(target=self.worker) for _ in range(count))
        targets = self._handle_workers, self._handle_tasks, self._handle_results
        self.helpers = tuple(threading.Thread(target=target) for target in targets)
        _run.pool_registry.step()
        _run.daemon_pools.append(self)
        for thread in (*self.workers, *self.helpers):
            vars(thread).update(_daemonic=True, _photofinish_worker=True)
            thread._start_within_step()

    def check_running(self) -> None:
        self.admission.look()
        if self.state != RUN:
            raise ValueError("Pool not running")

    def request(self, result: Any, feed: Task, needs_feeder: bool, has_callback: bool) -> None:
        """`feed` queues the jobs of `result`."""
        self.check_running()
        self.results.append(result)
        self.uses_feeder |= needs_feeder
        touch(self.admission)
        if has_callback:
            glance(self.delivery)
            if not self.uses_courier:
                self.uses_courier = True
                touch(self.delivery)
        if self.uses_feeder:
            self.requests.put(feed)
        else:
            feed[0](*feed[1:])

    def submit(self, job: Job, task: Task, unfinished: int = 0) -> bool:
        """False once the pool is being terminated. `unfinished` is added to that count."""
        self.gates.step()
        if self.is_dropping:
            return False
        self.jobs.append((job, task))
        self.unfinished += unfinished
        self._update_gates()
        self._role("submit", job)
        return True

    def _update_gates(self) -> None:
        is_over = self.is_dropping or (self.is_closing and not self.unfinished)
        self.gates.set(_NEWS if self.jobs or is_over else 0)

    def _role(
        self, name: Literal["submit", "take", "idle", "close"], job: Job | None = None
    ) -> None:
        """Workers are only alike if they do nothing but run jobs."""
        if self.initializer is None:
            self.gates.role(name, self.gates if job is None else job.gates)

    def worker(self) -> None:
        if self.initializer is not None:
            call(self.initializer, self.initargs)
        while self.gates.watch(_NEWS, "get") and self.jobs:
            self._role("take", self.jobs[0][0])
            self._run(*self._take())
        self._role("idle")

    def _take(self) -> tuple[Job, Task]:
        taken: tuple[Job, Task] = self.jobs.popleft()
        self._update_gates()
        return taken

    def _run(self, job: Job, task: Task) -> None:
        try:
            succeeded, value = True, task[0](*task[1:])
        except Exception as error:
            succeeded, value = False, error
        except SystemExit:
            refuse("Ending a ThreadPool's worker with SystemExit", "Return from the job.")
        job.gates.step()
        glance(self.delivery)
        outcome = succeeded, value, _photofinish.actor()
        if self.uses_courier:
            self.outcomes.put((job, outcome))
        elif not self.is_discarding:
            job.result._settle(job, outcome)

    def _handle_workers(self) -> None:
        self.admission.watch(_STOPPED, "get")
        for worker in self.workers:
            worker.join()
        self.outcomes.put(None)

    def _handle_tasks(self) -> None:
        while (feed := self.requests.get()) is not None:
            feed[0](*feed[1:])
        self.gates.step()
        self.is_closing = True
        self._update_gates()
        self._role("close")

    def _handle_results(self) -> None:
        while (arrival := self.outcomes.get()) is not None:
            job, outcome = arrival
            job.gates.step()
            glance(self.delivery)
            if self.is_discarding:
                return
            job.result._settle(job, outcome)

    def close(self) -> None:
        self.admission.step()
        if self.state == RUN:
            self._stop(CLOSE)
            self.requests.put(None)

    def _stop(self, state: str) -> None:
        self.state = state
        self.admission.set(_STOPPED)

    def join(self) -> None:
        self.admission.look()
        if self.state == RUN:
            raise ValueError("Pool is still running")
        for thread in (*self.helpers, *self.workers):
            thread.join()
        self.admission.step()
        self.is_joined = True

    def terminate(self) -> None:
        """It drops the jobs that wait and the outcomes to come. Jobs that have begun go on."""
        self.admission.look()
        before = self.state
        if before == TERMINATE:
            return
        is_idle = self.initializer is None and all(it._is_over() for it in self.results)
        if is_idle or self.is_joined:
            # Waiting for threads with nothing to do cannot show, and none is then cut off at exit.
            if before == RUN:
                self._stop(CLOSE)
                self.requests.put(None)
            self.join()
            self._stop(TERMINATE)
            return
        self._stop(TERMINATE)
        self.gates.step()
        self.is_dropping = True
        self._update_gates()
        while self.jobs:
            self._take()
            self.gates.step()
        self.delivery.step()
        self.is_discarding = True
        for queue, helper in zip((self.requests, self.outcomes), self.helpers[1:], strict=True):
            queue.put(None)
            if helper is not threading.current_thread():
                helper.join()
