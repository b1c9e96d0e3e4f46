"""A pool's workers and their jobs. Nothing here refers to the pool, so that it can be dropped."""

import sys
import threading
from _collections import deque
from _queue import Empty

from _photofinish import (
    Gates,
    assume,
    current_edition,
    depend_on_workers,
    is_surveyed,
    returned,
    sketches,
)

import _run
from _calls import call
from _insides import glance

from ._base import BrokenExecutor, Future
from ._progress import progress_of
from ._sketch import Sketch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any, Literal

    from _photofinish import Contents

    type Task = tuple[Callable[..., object], tuple[object, ...], dict[str, object]]

_BROKEN = "A thread initializer failed, the thread pool is not usable anymore"
# There is a job, or there will be no more; and CPython's `_shutdown_lock` is free.
_NEWS, _UNLOCKED = 1, 2


class BrokenThreadPool(BrokenExecutor):
    __module__ = "concurrent.futures.thread"


class Job:
    __slots__ = ("future", "task")

    def __init__(self, task: Task) -> None:
        self.future = Future()
        self.task = task

    def run(self, gates: Gates) -> None:
        """It begins within the step that took it."""
        future = self.future
        if not progress_of(future).begin(future):
            return
        gates.note("take", "get", self.task[0])
        returned("concurrent.futures._base:Future.set_running_or_notify_cancel")
        try:
            result = call(*self.task)
        except BaseException as error:
            future.set_exception(error)
        else:
            future.set_result(result)


class Crew:
    def __init__(
        self, pool: Any, initializer: Callable[..., object] | None, initargs: Iterable[Any]
    ) -> None:
        self.initializer = initializer
        self.initargs = initargs
        self.gates = Gates(pool, "ThreadPoolExecutor", _UNLOCKED, self.contents)
        self.gates.make_dealer()
        self.jobs: deque[Job] = deque()
        # A queue that the script put in place of `jobs`. None in it asks a worker to end.
        self.own_queue: Any = None
        self.workers: list[threading.Thread] = []
        self.sketch: Sketch | None = None
        self.name = ""
        self.most_workers = self.idle = 0
        self.broken: str | bool = False
        self.broken_error: Any = type(pool).BROKEN
        # The script can set `shut_down` too, but that wakes nobody.
        self.shut_down: Any = False
        self.closing = self.locked = self.dropped = False
        _run.pool_registry.step()
        self.exiting = _run.exiting
        if not _run.exiting:
            _run.pools.append(self)

    def contents(self) -> Contents:
        if self.own_queue is not None:
            return None
        flags = self.broken, self.shut_down, self.closing, self.locked, self.exiting
        crew = tuple(self.workers), self.idle, self.most_workers, self.name
        return tuple(self.jobs), *crew, flags, self.sketch

    def _role(
        self, name: Literal["submit", "take", "idle", "close"], job: Job | None = None
    ) -> None:
        """Workers are only alike if they do nothing but run tasks."""
        if self.initializer is None and self.own_queue is None:
            self.gates.role(name, self.gates if job is None else progress_of(job.future).gates)

    def update_gates(self) -> None:
        news = _NEWS if self.jobs or self.closing else 0
        self.gates.set(news | (0 if self.locked else _UNLOCKED))

    def _enter(self, call: str) -> None:
        """Take a step under the pool's lock, which is seldom held from one step to the next."""
        self.gates.step()
        if self.locked:
            self.gates.take(_UNLOCKED, call)

    def _holding_lock(self, work: Callable[..., object], *args: object) -> None:
        self.locked = True
        self.update_gates()
        try:
            work(*args)
        finally:
            self.locked = False
            self.update_gates()

    def submit(self, task: Task) -> Future:
        self._enter("submit")
        if self.broken:
            raise self.broken_error(self.broken)
        if self.shut_down or self.exiting:
            self.gates.note("read", "submit")
            after = "shutdown" if self.shut_down else "interpreter shutdown"
            raise RuntimeError(f"cannot schedule new futures after {after}")
        job = Job(task)
        if self.own_queue is None and self.initializer is None and sketches():
            self.sketch = self.sketch or Sketch(self)
            self.sketch.submit(job)
            return job.future
        if self.own_queue is None:
            self.jobs.append(job)
            self.update_gates()
            self._role("submit", job)
        else:
            self._holding_lock(self._put, job)
        self.gates.note("signal", "submit", task[0])
        self._find_worker()
        returned("concurrent.futures.thread:ThreadPoolExecutor.submit")
        return job.future

    def _put(self, job: Job | None) -> None:
        self.own_queue.put(job)
        self.gates.step()

    def _find_worker(self) -> None:
        count = len(self.workers)
        if self.idle:
            self.idle -= 1
            if count < self.most_workers:
                assume("idle-workers")
        elif count < self.most_workers:
            self.start_worker(self._work, count + 1 >= self.most_workers)

    def start_worker(self, work: Callable[..., None], *args: object) -> None:
        worker = threading.Thread(None, work, f"{self.name}_{len(self.workers)}", args)
        worker._photofinish_worker = True
        self.workers.append(worker)
        worker._start_within_step()

    def _work(self, full: bool) -> None:
        """Once the pool is `full`, it no longer matters who is idle, which saves a step."""
        if not self._initialise():
            return
        if self.own_queue is not None:
            self._work_from_own_queue()
            return
        gates, jobs = self.gates, self.jobs
        while True:
            if not full:
                gates.look()
                self._role("idle")
                full = len(self.workers) >= self.most_workers
                if not gates.open & _NEWS:
                    if not full:
                        self.idle += 1
                        self.update_gates()
                    gates.watch(_NEWS, "get")
            else:
                gates.watch(_NEWS, "get")
            if not jobs:
                self._role("idle")
                return
            self._role("take", jobs[0])
            gates.deal()
            self._take().run(gates)
            returned("concurrent.futures.thread:_WorkItem.run")

    def _take(self) -> Job:
        job: Job = self.jobs.popleft()
        self.update_gates()
        return job

    def _work_from_own_queue(self) -> None:
        while True:
            try:
                job = self.own_queue.get_nowait()
            except Empty:
                self.gates.step()
                self.idle += 1
                job = self.own_queue.get(block=True)
            if job is not None:
                progress_of(job.future).gates.step()
                job.run(self.gates)
                del job
                continue
            self.gates.look()
            if self.closing or self.shut_down:
                self.own_queue.put(None)
                return

    def _initialise(self) -> bool:
        try:
            if self.initializer is not None:
                call(self.initializer, self.initargs)
        except BaseException as error:
            self._enter("submit")
            sys.stderr.write(f"Exception in initializer: {error!r}\n")
            self.broken = _BROKEN
            self._holding_lock(self._abandon_jobs, self._fail)
            return False
        return True

    def _fail(self, future: Future) -> None:
        progress_of(future).finish(future, "set_exception", None, self.broken_error(_BROKEN))

    def _cancel(self, future: Future) -> None:
        progress_of(future).cancel(future)
        returned("concurrent.futures._base:Future.cancel")

    def _abandon_jobs(self, settle: Callable[[Future], None]) -> None:
        for future in self._waiting_futures():
            glance(progress_of(future).gates)
            settle(future)

    def _waiting_futures(self) -> Iterator[Future]:
        """Take a step for each. Workers can go on taking jobs in between."""
        if self.own_queue is not None:
            while True:
                try:
                    job = self.own_queue.get_nowait()
                except Empty:
                    return
                if job is not None:
                    yield job.future
        elif self.jobs and not current_edition():
            futures = [job.future for job in self.jobs]
            self.jobs.clear()
            self.locked = False
            self.update_gates()
            for future in futures:
                progress_of(future).gates.look()
                yield future
        else:
            for _ in range(len(self.jobs)):
                self.gates.step()
                if not self.jobs:
                    return
                yield self._take().future

    def shutdown(self, cancel_futures: bool) -> None:
        self._enter("shutdown")
        self.shut_down = self.closing = True
        self.update_gates()
        self.gates.note("signal", "shutdown")
        if cancel_futures:
            depend_on_workers()
            self._holding_lock(self._abandon_jobs, self._cancel)
        else:
            self._role("close")
        if self.own_queue is not None:
            self._holding_lock(self._put, None)

    def disband(self) -> None:
        """The pool has been dropped. This is called in a finaliser, which can take no step."""
        self.dropped = True
        if self.closing or not self.workers or not current_edition():
            return
        _run.depend_on_pool_lifetimes("dropped")
        self.closing = True
        self.update_gates()
        if self.own_queue is not None:
            self.own_queue.put(None)

    def _stop_at_exit(self) -> None:
        self.gates.step()
        self.exiting = self.closing = True
        self.update_gates()
        self._role("close")
        if self.own_queue is not None and not self.dropped:
            # As in CPython, this waits for good if the queue is too short.
            for _ in self.workers:
                self.own_queue.put(None)

    def _join_workers(self) -> None:
        if is_surveyed():
            glance(self.gates)
        for worker in tuple(self.workers):
            worker.join()
