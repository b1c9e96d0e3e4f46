"""A thread pool that starts and reuses its workers exactly when CPython's does."""

from __future__ import annotations

from _queue import SimpleQueue

from _photofinish import current_edition, depend_on_workers, importing

import _run
from _boot.refusals import refuse, refusing
from _insides import View, seal, stored, touch

from ._base import Executor, Future
from ._crew import BrokenThreadPool, Crew

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any, NoReturn

__all__ = ["BrokenThreadPool", "ThreadPoolExecutor"]

_DEFAULT_WORKERS = 8


class _Backlog:
    """`_work_queue`, which scripts ask how much is waiting."""

    def __init__(self, crew: Crew) -> None:
        self.__crew = crew

    def qsize(self) -> int:
        depend_on_workers()
        self.__crew.gates.look()
        return len(self.__crew.jobs)

    def empty(self) -> bool:
        return not self.qsize()

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_") or not hasattr(SimpleQueue, name):
            raise AttributeError(f"'_queue.SimpleQueue' object has no attribute '{name}'")
        refuse(f"A pool's _work_queue.{name}", "Use submit(), or shutdown(cancel_futures=True).")


class _Workers(View):
    """`_threads`."""

    def copy(self) -> set[object]:
        return set(iter(self))

    def __repr__(self) -> str:  # type: ignore[override]
        return repr(self.copy())


def _crew_of(pool: ThreadPoolExecutor) -> Crew | None:
    """None until `ThreadPoolExecutor.__init__` has run."""
    return vars(pool).get("_ThreadPoolExecutor__crew")


def _setting(name: str, field: str, crew_writes: bool = False) -> Any:
    """A private attribute that scripts use, which stands for the crew's `field`."""

    def read(pool: ThreadPoolExecutor) -> Any:
        crew = _crew_of(pool)
        if crew is None:
            return stored(pool, name)
        if crew_writes:
            crew.gates.look()
        return getattr(crew, field)

    def write(pool: ThreadPoolExecutor, value: object) -> None:
        crew = _crew_of(pool)
        vars(pool)[name] = value
        if crew is not None:
            depend_on_workers()
            touch(crew.gates)
            setattr(crew, field, value)

    return property(read, write)


class ThreadPoolExecutor(Executor):
    BROKEN = BrokenThreadPool
    prepare_context = staticmethod(
        refusing("ThreadPoolExecutor.prepare_context", "Pass an initializer to the pool.")
    )
    _max_workers = _setting("_max_workers", "most_workers")
    _thread_name_prefix = _setting("_thread_name_prefix", "name")
    _shutdown = _setting("_shutdown", "shut_down", crew_writes=True)
    _broken = _setting("_broken", "broken", crew_writes=True)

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
        if type(self).prepare_context is not ThreadPoolExecutor.prepare_context:
            ThreadPoolExecutor.prepare_context()
        prefix = thread_name_prefix or f"ThreadPoolExecutor-{_run.next_number('pool') - 1}"
        self.__crew = Crew(self, initializer, initargs)
        self.__crew.most_workers, self.__crew.name = max_workers, prefix

    def __del__(self) -> None:
        crew = _crew_of(self)
        if crew is not None and not importing():
            crew.disband()

    @property
    def _work_queue(self) -> Any:
        crew = self.__crew
        return _Backlog(crew) if crew.own_queue is None else crew.own_queue

    @_work_queue.setter
    def _work_queue(self, queue: object) -> None:
        """Scripts put a bounded queue here, so that `submit` waits."""
        crew = _crew_of(self)
        if crew is None:
            return
        touch(crew.gates)
        if crew.workers:
            refuse("Replacing the _work_queue of a pool that has workers", "Replace it first.")
        crew.own_queue = queue

    @property
    def _threads(self) -> Iterable[object]:
        crew = self.__crew
        depend_on_workers()
        workers = _Workers("ThreadPoolExecutor._threads", crew.gates, lambda: crew.workers)
        return workers if current_edition() else workers.copy()

    def submit(self, fn: Callable[..., object], /, *args: object, **kwargs: object) -> Future:
        return self.__crew.submit((fn, args, kwargs))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self.__crew.shutdown(cancel_futures)
        if wait:
            self.__crew._join_workers()


seal(
    ThreadPoolExecutor,
    """_adjust_thread_count _broken _counter _create_worker_context _idle_semaphore
    _initializer_failed _max_workers _resolve_work_item_task _shutdown _shutdown_lock
    _thread_name_prefix _threads _work_queue""",
)
