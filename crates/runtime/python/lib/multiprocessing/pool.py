"""`ThreadPool`, which cuts each request into the jobs that CPython's does."""

from __future__ import annotations

import posix
from itertools import islice

import _photofinish

import _run
import _steps
from _boot.refusals import refuse, refusing
from _calls import call
from _insides import touch

from . import TimeoutError as TimeoutError
from ._results import ApplyResult, IMapIterator, IMapUnorderedIterator, MapResult
from ._works import CLOSE, RUN, TERMINATE, Job, Works

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any, NoReturn, Self

    from ._results import Callback
    from ._works import Task

    type Function = Callable[..., object]

__all__ = ["CLOSE", "RUN", "TERMINATE", "Pool", "ThreadPool"]

AsyncResult = ApplyResult
_UNCHANGING = (tuple, range, str, bytes)
_VIEWS: tuple[type, ...] = type({}.keys()), type({}.values()), type({}.items())
# Reading these never waits, so a caller that is about to wait can do it in the feeder's place.
_CONTAINERS = (*_UNCHANGING, *_VIEWS, list, set, frozenset, dict)


class Pool:
    __init__ = refusing("multiprocessing.pool.Pool", "A script has one process. Use ThreadPool.")


def _apply(function: Function, args: Iterable[Any], keywords: dict[str, Any] | None) -> object:
    return call(function, args) if keywords is None else _steps.call(function, args, keywords)


def _map(function: Function, chunk: tuple[Any, ...]) -> tuple[object, ...]:
    values = [call(function, (item,)) for item in chunk]
    return tuple(values)


def _starmap(function: Function, chunk: tuple[Any, ...]) -> tuple[object, ...]:
    values = [call(function, args) for args in chunk]
    return tuple(values)


def _map_one(function: Function, chunk: tuple[Any, ...]) -> object:
    return call(function, chunk)


def _raise(error: Exception) -> NoReturn:
    raise error


class _Cutter:
    """Makes a task of each chunk of an iterable, and a last one of any exception from that."""

    def __init__(self, run: Function, function: Function, iterable: Any, size: int) -> None:
        self.run, self.function, self.size = run, function, size
        self.source, self.start = iterable, 0

    def next_task(self) -> Task | None:
        try:
            chunk = self._next_chunk()
        except Exception as error:
            self.source = ()
            return _raise, error
        return (self.run, self.function, chunk) if chunk else None

    def _next_chunk(self) -> tuple[Any, ...]:
        part = slice(self.start, self.start + self.size)
        self.start = part.stop
        if type(self.source) in _UNCHANGING:
            return tuple(self.source[part])
        if type(self.source) is list:
            return tuple(_steps.item(self.source, part))  # type: ignore[arg-type]
        if not part.start:
            self.source = call(iter, (self.source,))
        return tuple(_steps.to_list(call(islice, (self.source, self.size))))


def _feed_map(works: Works, result: MapResult, *cutting: Any) -> None:
    cutter, last = _Cutter(*cutting), len(result._jobs) - 1
    for index, job in enumerate(result._jobs):
        task = cutter.next_task()
        if task is None or not works.submit(job, task, (index == 0) - (index == last)):
            return
    if cutter.next_task() is not None:
        _photofinish.untracked("adds to what a ThreadPool's map is reading")


def _feed_imap(works: Works, result: IMapIterator, job: Job, *cutting: Any) -> None:
    cutter, count = _Cutter(*cutting), 0
    while (task := cutter.next_task()) is not None:
        if not works.submit(job, task):
            return
        touch(job.gates)
        job.successor = Job(result)
        job, count = job.successor, count + 1
    result._end(job, count)


def _flattened(chunks: Iterable[tuple[Any, ...]]) -> Iterator[Any]:
    for chunk in chunks:
        yield from chunk


class ThreadPool(Pool):
    def __init__(
        self,
        processes: int | None = None,
        initializer: Function | None = None,
        initargs: Iterable[Any] = (),
    ) -> None:
        if processes is None:
            processes = posix.cpu_count() or 1
        if processes < 1:
            raise ValueError("Number of processes must be at least 1")
        if initializer is not None and not callable(initializer):
            raise TypeError("initializer must be a callable")
        self._processes = processes
        self.__works = Works(self, initializer, initargs)
        self.__works.start(processes)

    def __del__(self) -> None:
        """CPython ends the threads now. Here they wait until the script ends."""
        works = vars(self).get("_ThreadPool__works")
        if works is not None and works.state == RUN and not _photofinish.importing():
            _run.depend_on_pool_lifetimes("dropped")

    @property
    def _state(self) -> str:
        self.__works.admission.look()
        return self.__works.state

    @property
    def _pool(self) -> tuple[object, ...]:
        return self.__works.workers

    def __repr__(self) -> str:
        name = f"{type(self).__module__}.{type(self).__qualname__}"
        return f"<{name} state={self._state} pool_size={len(self._pool)}>"

    def __reduce__(self) -> NoReturn:
        raise NotImplementedError("pool objects cannot be passed between processes or pickled")

    def apply(
        self, func: Function, args: Iterable[Any] = (), kwds: dict[str, Any] | None = None
    ) -> Any:
        return self.apply_async(func, args, kwds).get()

    def apply_async(
        self,
        func: Function,
        args: Iterable[Any] = (),
        kwds: dict[str, Any] | None = None,
        callback: Callback | None = None,
        error_callback: Callback | None = None,
    ) -> ApplyResult:
        works = self.__works
        result = ApplyResult(works, 1, callback, error_callback)
        feed = works.submit, result._jobs[0], (_apply, func, args, kwds)
        works.request(result, feed, False, bool(callback or error_callback))
        return result

    def map(self, func: Function, iterable: Iterable[Any], chunksize: int | None = None) -> Any:
        return self.__map(_map, func, iterable, chunksize, _CONTAINERS).get()

    def starmap(self, func: Function, iterable: Iterable[Any], chunksize: int | None = None) -> Any:
        return self.__map(_starmap, func, iterable, chunksize, _CONTAINERS).get()

    def map_async(
        self,
        func: Function,
        iterable: Iterable[Any],
        chunksize: int | None = None,
        callback: Callback | None = None,
        error_callback: Callback | None = None,
    ) -> MapResult:
        return self.__map(_map, func, iterable, chunksize, _UNCHANGING, callback, error_callback)

    def starmap_async(
        self,
        func: Function,
        iterable: Iterable[Any],
        chunksize: int | None = None,
        callback: Callback | None = None,
        error_callback: Callback | None = None,
    ) -> MapResult:
        callbacks = callback, error_callback
        return self.__map(_starmap, func, iterable, chunksize, _UNCHANGING, *callbacks)

    def __map(
        self,
        run: Function,
        function: Function,
        iterable: Any,
        size: int | None,
        read_by_caller: tuple[type, ...],
        callback: Callback | None = None,
        error_callback: Callback | None = None,
    ) -> MapResult:
        works = self.__works
        works.check_running()
        if not hasattr(iterable, "__len__"):
            iterable = tuple(_steps.to_list(iterable))
        length = _steps.length(iterable)
        if size is None:
            size = -(-length // (len(works.workers) * 4))
        if size <= 0 < length:
            refuse("A chunksize below 1", "CPython would run no job. Pass 1 or more.")
        result = MapResult(works, length and -(-length // size), callback, error_callback)
        if length:
            feed = _feed_map, works, result, run, function, iterable, size
            needs_feeder = type(iterable) not in read_by_caller
            works.request(result, feed, needs_feeder, bool(callback or error_callback))
        return result

    def imap(self, func: Function, iterable: Iterable[Any], chunksize: int = 1) -> Iterator[Any]:
        return self.__imap(IMapIterator(), func, iterable, chunksize)

    def imap_unordered(
        self, func: Function, iterable: Iterable[Any], chunksize: int = 1
    ) -> Iterator[Any]:
        return self.__imap(IMapUnorderedIterator(), func, iterable, chunksize)

    def __imap(
        self, result: IMapIterator, function: Function, iterable: Iterable[Any], size: int
    ) -> Iterator[Any]:
        if size < 1:
            raise ValueError(f"Chunksize must be 1+, not {size!r}")
        works, run = self.__works, _map_one if size == 1 else _map
        feed = _feed_imap, works, result, result._awaited, run, function, iterable, size
        works.request(result, feed, True, False)
        return result if size == 1 else _flattened(result)

    def close(self) -> None:
        self.__works.close()

    def terminate(self) -> None:
        self.__works.terminate()

    def join(self) -> None:
        self.__works.join()

    def __enter__(self) -> Self:
        self.__works.check_running()
        return self

    def __exit__(self, exc_type: object, exc_val: object, exc_tb: object) -> None:
        self.terminate()
