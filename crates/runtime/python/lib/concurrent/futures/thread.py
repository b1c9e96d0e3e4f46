"""A thread pool that starts and reuses its workers exactly when CPython's does."""

import sys
import threading
from _collections import deque

from _photofinish import Gates

import _run
from _calls import call

from ._base import BrokenExecutor, Executor, Future

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    type Job = tuple[Future, Callable[..., object], tuple[object, ...], dict[str, object]]

_DEFAULT_WORKERS = 8
_BROKEN = "A thread initializer failed, the thread pool is not usable anymore"
# There is a job, or there will be no more.
_NEWS = 1


class BrokenThreadPool(BrokenExecutor):
    pass


class _Backlog:
    """`_work_queue` is private in CPython, but scripts ask it how much is waiting."""

    def __init__(self, gates: Gates, jobs: deque[Job]) -> None:
        self._gates = gates
        self._jobs = jobs

    def qsize(self) -> int:
        self._gates.look()
        return len(self._jobs)

    def empty(self) -> bool:
        return not self.qsize()


class ThreadPoolExecutor(Executor):
    def __init__(
        self,
        max_workers: int | None = None,
        thread_name_prefix: str = "",
        initializer: Callable[..., object] | None = None,
        initargs: Iterable[Any] = (),
    ) -> None:
        if max_workers is None:
            max_workers = _DEFAULT_WORKERS
        if max_workers <= 0:
            raise ValueError("max_workers must be greater than 0")
        if initializer is not None and not callable(initializer):
            raise TypeError("initializer must be a callable")
        self._max_workers = max_workers
        self._thread_name_prefix = (
            thread_name_prefix or f"ThreadPoolExecutor-{_run.next_number('pool') - 1}"
        )
        self.__initializer = initializer
        self.__initargs = initargs
        self.__gates = Gates(self, "ThreadPoolExecutor")
        self.__jobs: deque[Job] = deque()
        self.__workers: list[threading.Thread] = []
        self.__idle = 0
        self.__shut_down = self.__broken = False
        _run.pool_registry.step()
        self.__exiting = _run.exiting
        if not _run.exiting:
            _run.pools.append(self)

    @property
    def _work_queue(self) -> _Backlog:
        return _Backlog(self.__gates, self.__jobs)

    @property
    def _threads(self) -> set[threading.Thread]:
        self.__gates.look()
        return set(self.__workers)

    @property
    def _shutdown(self) -> bool:
        self.__gates.look()
        return self.__shut_down

    def submit(self, fn: Callable[..., object], /, *args: object, **kwargs: object) -> Future:
        self.__gates.step()
        if self.__broken:
            raise BrokenThreadPool(_BROKEN)
        if self.__shut_down or self.__exiting:
            self.__gates.note("read", "submit")
            after = "shutdown" if self.__shut_down else "interpreter shutdown"
            raise RuntimeError(f"cannot schedule new futures after {after}")
        future = Future()
        self.__jobs.append((future, fn, args, kwargs))
        self.__gates.set(_NEWS)
        self.__gates.note("signal", "submit", fn)
        if self.__idle:
            self.__idle -= 1
        elif (count := len(self.__workers)) < self._max_workers:
            name = f"{self._thread_name_prefix}_{count}"
            worker = threading.Thread(None, self.__work, name, (count + 1 >= self._max_workers,))
            self.__workers.append(worker)
            worker._start_within_step()
        return future

    def __work(self, full: bool) -> None:
        """Once the pool is `full`, it no longer matters who is idle, which saves a step."""
        if not self.__initialise():
            return
        gates, jobs = self.__gates, self.__jobs
        while True:
            if not full:
                gates.look()
                full = len(self.__workers) >= self._max_workers
                if not gates.open:
                    if not full:
                        self.__idle += 1
                        gates.set(0)
                    gates.watch(_NEWS, "get")
            else:
                gates.watch(_NEWS, "get")
            if not jobs:
                return
            self.__do(*jobs.popleft())

    def __do(
        self,
        future: Future,
        function: Callable[..., object],
        args: tuple[object, ...],
        kwargs: dict[str, object],
    ) -> None:
        self.__update_gates()
        if not future._begin():
            return
        self.__gates.note("take", "get", function)
        try:
            result = call(function, args, kwargs)
        except BaseException as error:
            future.set_exception(error)
        else:
            future.set_result(result)

    def __update_gates(self) -> None:
        self.__gates.set(_NEWS if self.__jobs or self.__shut_down or self.__exiting else 0)

    def __initialise(self) -> bool:
        try:
            if self.__initializer is not None:
                call(self.__initializer, self.__initargs)
        except BaseException as error:
            self.__gates.step()
            sys.stderr.write(f"Exception in initializer: {error!r}\n")
            self.__broken = True
            for future in self.__abandon_jobs():
                broken = BrokenThreadPool(_BROKEN)
                future.set_exception(broken)
            return False
        return True

    def __abandon_jobs(self) -> list[Future]:
        futures = [job[0] for job in self.__jobs]
        self.__jobs.clear()
        self.__update_gates()
        return futures

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self.__gates.step()
        self.__shut_down = True
        self.__update_gates()
        self.__gates.note("signal", "shutdown")
        if cancel_futures:
            for future in self.__abandon_jobs():
                future.cancel()
        if wait:
            self._join_workers()

    def _stop_at_exit(self) -> None:
        self.__gates.step()
        self.__exiting = True
        self.__update_gates()

    def _join_workers(self) -> None:
        for worker in self.__workers:
            worker.join()
