"""An event loop with no input or output, whose timers run on the virtual clock."""

from __future__ import annotations

import concurrent.futures
import sys
import threading
import time
from _collections import deque
from _weakref import ref

import _photofinish
from _photofinish import Gates, atomic, current_edition, get_ident

import _run
from _boot.refusals import NETWORK, PROCESSES, refuse, refusing
from _calls import call
from _insides import glance, seal, setting, touch

from . import coroutines, events, futures, tasks, timeouts
from ._handles import Handle, TimerHandle, _ThreadSafeHandle
from ._narration import skip_task_number
from ._timers import Timers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_WOKEN = 1
# A loop that is never idle still takes time: this many turns last until the next timer, or a pause.
_BUSY_TURNS, _BUSY_PAUSE = 200, 0.05


def _caller() -> str:
    """The module that called the running method."""
    return sys._getframe(2).f_globals.get("__name__", "")  # type: ignore[no-any-return]


def _is_library(module: str) -> bool:
    return module.startswith("asyncio.")


class BaseEventLoop(events.AbstractEventLoop):
    _debug = setting("_debug", "_settings")
    _task_factory = setting("_task_factory", "_settings")
    _exception_handler = setting("_exception_handler", "_settings")

    def __init__(self) -> None:
        vars(self).update(_debug=False, _task_factory=None, _exception_handler=None)
        # Stands for the ready queue and the timers, which other threads can add to.
        self._gates = Gates(self, "asyncio.EventLoop")
        # These stand for what seldom changes, and for `_tasks`, which is seldom read.
        self._settings = Gates(self, "asyncio.EventLoop")
        self._task_register = Gates(self, "asyncio.EventLoop")
        self._ready: deque[Any] = deque()
        self._gates.cover(self._ready)
        self._timers = Timers(self._gates)
        self._busy_turns = 0
        self._tasks: dict[Any, None] = {}
        self._generators: list[Any] = []
        self._thread_id: int | None = None
        self._stopping = self._closed = self._executor_closed = False
        self._default_executor: Any = None
        self.slow_callback_duration = 0.1

    def __repr__(self) -> str:
        state = f"running={self.is_running()} closed={self.is_closed()}"
        return f"<{type(self).__name__} {state} debug={self._setting('_debug')}>"

    def _setting(self, name: str) -> Any:
        glance(self._settings)
        return self.__dict__[name]

    def time(self) -> float:
        if _caller() == "asyncio.timeouts":
            # The library works out deadlines from this, and equal ones must stay equal.
            return self._timers.library_time(sys._getframe(1).f_code is timeouts.timeout.__code__)
        return self._timers.note_reading(time.monotonic())

    def is_running(self) -> bool:
        self._gates.look()
        return self._thread_id is not None

    def is_closed(self) -> bool:
        self._gates.look()
        return self._closed

    def get_debug(self) -> Any:
        """The library is never told, as its own checks look at frames and the real clock."""
        return not _is_library(_caller()) and self._setting("_debug")

    def set_debug(self, enabled: bool) -> None:
        self._debug = enabled

    def _change(self) -> None:
        """Take a step that changes the loop, which must be open."""
        self._gates.step()
        if self._closed:
            raise RuntimeError("Event loop is closed")
        self._gates.set(self._gates.open)

    def _schedule(self, callback: object, method: str) -> None:
        """As `_change`, with the checks of debug mode."""
        self._change()
        if not self._setting("_debug"):
            return
        is_safe = method in ("call_soon_threadsafe", "run_in_executor")
        if not is_safe and self._thread_id not in (None, get_ident()):
            raise RuntimeError(
                "Non-thread-safe operation invoked on an event loop other than the current one"
            )
        if is_coroutine_or_its_function(callback):
            raise TypeError(f"coroutines cannot be used with {method}()")
        if not callable(callback):
            raise TypeError(f"a callable object was expected by {method}(), got {callback!r}")

    def call_soon(self, callback: Callable[..., object], *args: object, context: Any = None) -> Any:
        kind = events.Handle if _is_library(_caller()) else Handle
        handle = kind(callback, args, self, context)
        self._schedule(callback, "call_soon")
        self._ready.append(handle)
        return handle

    def call_soon_threadsafe(
        self, callback: Callable[..., object], *args: object, context: Any = None
    ) -> Any:
        kind = events.Handle if _is_library(_caller()) else _ThreadSafeHandle
        handle = kind(callback, args, self, context)
        self._schedule(callback, "call_soon_threadsafe")
        self._ready.append(handle)
        self._gates.set(_WOKEN)
        return handle

    def call_later(
        self, delay: float, callback: Callable[..., object], *args: object, context: Any = None
    ) -> Any:
        if delay is None:
            raise TypeError("delay must not be None")
        seconds = 0.0 + delay
        kind = self._timer_class(_caller())
        if callback is futures._set_result_unless_cancelled:
            vars(args[0])["_is_sleep"] = True
        self._schedule(callback, "call_at")
        when, deadline = self._timers.after(seconds)
        with _photofinish.atomic():
            return self._timers.add(kind(when, callback, args, self, context), deadline)

    def call_at(
        self, when: float, callback: Callable[..., object], *args: object, context: Any = None
    ) -> Any:
        if when is None:
            raise TypeError("when cannot be None")
        kind = self._timer_class(_caller())
        self._schedule(callback, "call_at")
        deadline = self._timers.deadline_at(when, callback)
        with _photofinish.atomic():
            return self._timers.add(kind(when, callback, args, self, context), deadline)

    def _timer_class(self, caller: str) -> Any:
        if "time" in self.__dict__ or type(self).time is not BaseEventLoop.time:
            refuse("An event loop with a clock of its own", "Time is already virtual here.")
        return events.TimerHandle if _is_library(caller) else TimerHandle

    def _timer_handle_cancelled(self, handle: object) -> None:
        self._gates.step()
        self._timers.remove(handle)

    def _run_once(self) -> None:
        busy = self._wait_for_work()
        ready = self._ready
        ready.extend(self._timers.take_due(busy))
        for _ in range(len(ready)):
            handle = ready.popleft()
            if type(handle) in (Handle, TimerHandle, _ThreadSafeHandle):
                handle._run_unless_cancelled()
            elif not handle._cancelled:
                handle._run()

    def _wait_for_work(self) -> bool:
        """Whether there was some already."""
        gates = self._gates
        gates.step()
        busy, timeout = bool(self._ready), self._timers.time_to_next()
        if not busy and not self._stopping and timeout != 0:
            self._busy_turns = 0
            if timeout is None and (excuse := _run.excuse()) is not None:
                # The exception handler that is owed a call might have ended this wait.
                _photofinish.unsupported(excuse)
            # Only `call_soon_threadsafe` ends this wait early, as in CPython.
            gates.take(_WOKEN, "run", timeout)
        elif timeout:
            self._busy_turns += 1
            if self._busy_turns % _BUSY_TURNS == 0:
                _photofinish.sleep(min(timeout, _BUSY_PAUSE))
                gates.step()
        gates.set(0)
        return busy

    def _check_can_run(self) -> None:
        self._change()
        if self._thread_id is not None:
            raise RuntimeError("This event loop is already running")
        with _photofinish.atomic():
            if events._get_running_loop() is not None:
                raise RuntimeError("Cannot run the event loop while another loop is running")

    def run_forever(self) -> None:
        self._check_can_run()
        self._thread_id = get_ident()
        events._set_running_loop(self)
        sys.set_asyncgen_hooks(_adopt_generator, _close_generator)
        _photofinish.after_run(lambda: sys.set_asyncgen_hooks(None, None))
        try:
            while True:
                self._run_once()
                _photofinish.returned("asyncio.base_events:BaseEventLoop._run_once")
                self._gates.step()
                if self._stopping:
                    break
        finally:
            touch(self._gates)
            self._stopping = False
            self._thread_id = None
            events._set_running_loop(None)

    def run_until_complete(self, future: Any) -> Any:
        self._check_can_run()
        is_new = not futures.isfuture(future)
        future = tasks.ensure_future(future, loop=self)
        future.add_done_callback(_stop_when_done)
        try:
            self.run_forever()
        except KeyboardInterrupt, SystemExit:
            if is_new and future.done() and not future.cancelled():
                future.exception()
            raise
        finally:
            future.remove_done_callback(_stop_when_done)
        if not future.done():
            raise RuntimeError("Event loop stopped before Future completed.")
        return future.result()

    def stop(self) -> None:
        self._gates.step()
        self._gates.set(self._gates.open)
        self._stopping = True

    def close(self) -> None:
        self._gates.step()
        if self._thread_id is not None:
            raise RuntimeError("Cannot close a running event loop")
        self._gates.set(0)
        self._closed = self._executor_closed = True
        self._ready.clear()
        self._timers.clear()
        executor, self._default_executor = self._default_executor, None
        if executor is not None:
            executor.shutdown(wait=False)

    def create_future(self) -> Any:
        return futures.Future(loop=self)

    def create_task(self, coro: Any, **kwargs: Any) -> Any:
        self._change()
        if (factory := self._setting("_task_factory")) is not None:
            return factory(self, coro, **kwargs)
        return tasks.Task(coro, loop=self, **kwargs)

    def set_task_factory(self, factory: object) -> None:
        if factory is not None and not callable(factory):
            raise TypeError("task factory must be a callable or None")
        self._task_factory = factory

    def get_task_factory(self) -> Any:
        return self._setting("_task_factory")

    def run_in_executor(self, executor: Any, func: Callable[..., object], *args: object) -> Any:
        self._schedule(func, "run_in_executor")
        if executor is None:
            if self._executor_closed:
                raise RuntimeError("Executor shutdown has been called")
            if self._default_executor is None:
                self.set_default_executor(concurrent.futures.ThreadPoolExecutor(None, "asyncio"))
            executor = self._default_executor
        return futures.wrap_future(executor.submit(func, *args), loop=self)

    def set_default_executor(self, executor: object) -> None:
        if not isinstance(executor, concurrent.futures.ThreadPoolExecutor):
            raise TypeError("executor must be ThreadPoolExecutor instance")
        touch(self._gates)
        self._default_executor = executor

    def _finished(self) -> Any:
        future = self.create_future()
        future.set_result(None)
        return future

    def _skips_task(self, caller: str) -> bool:
        """Whether to give a future for a coroutine, whose task would only clutter stories."""
        if caller != "asyncio.runners":
            return not current_edition()
        skip_task_number()
        return True

    def shutdown_asyncgens(self) -> Any:
        if not self._open_generators():
            return self._finished() if self._skips_task(_caller()) else self._close_generators()
        if current_edition():
            return self._close_generators()
        generators, self._generators = self._open_generators(), []
        return tasks.gather(*(self.create_task(each.aclose()) for each in generators))

    def _open_generators(self) -> list[Any]:
        generators = (reference() for reference in self._generators)
        return [each for each in generators if each and each.ag_frame is not None]

    async def _close_generators(self) -> None:
        generators, self._generators = self._open_generators(), []
        if not generators:
            return
        results = await tasks.gather(
            *(each.aclose() for each in generators), return_exceptions=True
        )
        for generator, result in zip(generators, results, strict=True):
            if isinstance(result, Exception):
                message = (
                    f"an error occurred during closing of asynchronous generator {generator!r}"
                )
                self.call_exception_handler(
                    {"message": message, "exception": result, "asyncgen": generator}
                )

    def shutdown_default_executor(self, timeout: float | None = None) -> Any:
        if self._skips_task(_caller()):
            return self._close_executor()
        return self._close_executor_within(timeout)

    async def _close_executor_within(self, timeout: float | None) -> None:
        try:
            await tasks.wait_for(self._close_executor(), timeout)
        except TimeoutError:
            message = (
                f"The executor did not finishing joining its threads within {timeout} seconds."
            )
            _run.warn(message, 3, RuntimeWarning)

    def _close_executor(self) -> Any:
        """The loop must go on meanwhile, as a job may be waiting for it."""
        touch(self._gates)
        self._executor_closed = True
        executor = self._default_executor
        if executor is None:
            return self._finished()
        future = self.create_future()

        def finish() -> None:
            if current_edition():
                thread.join()
            futures._set_result_unless_cancelled(future, None)

        def _do_shutdown() -> None:
            executor.shutdown(wait=True)
            if not self.is_closed():
                self.call_soon_threadsafe(finish)

        thread = threading.Thread(target=_do_shutdown)
        thread.start()
        return future

    def get_exception_handler(self) -> Any:
        return self._setting("_exception_handler")

    def set_exception_handler(self, handler: object) -> None:
        if handler is not None and not callable(handler):
            raise TypeError(f"A callable object or None is expected, got {handler!r}")
        self._exception_handler = handler

    def default_exception_handler(self, context: dict[str, Any]) -> None:
        with atomic():
            _photofinish.read(context)
        if isinstance(context.get("exception"), BaseException):
            _run.report(context["exception"])
        else:
            sys.stderr.write(f"{context.get('message') or 'Unhandled exception in event loop'}\n")

    def call_exception_handler(self, context: dict[str, Any]) -> None:
        handler = self._setting("_exception_handler")
        if handler is None:
            self.default_exception_handler(context)
            return
        source = context.get("task") or context.get("future") or context.get("handle")
        try:
            # Each of these keeps the context that `get_context` would take a step to give.
            if (variables := getattr(source, "_context", None)) is None:
                call(handler, (self, context))
            else:
                variables.run(handler, self, context)
        except Exception as error:
            _run.report(error)


seal(BaseEventLoop, "_asyncgens _clock_resolution _current_handle _scheduled _selector")

for _name in vars(events.AbstractEventLoop).keys() - vars(BaseEventLoop).keys():
    if not _name.startswith("_"):
        _reason = PROCESSES if _name.startswith("subprocess") else NETWORK
        setattr(BaseEventLoop, _name, refusing(f"loop.{_name}", _reason))


def is_coroutine_or_its_function(callback: object) -> Any:
    return _photofinish.unobserved(
        lambda: coroutines.iscoroutine(callback) or coroutines._iscoroutinefunction(callback)
    )


def _stop_when_done(future: Any) -> None:
    # These two have already left `run_forever`.
    if future.cancelled() or not isinstance(future.exception(), (KeyboardInterrupt, SystemExit)):
        future.get_loop().stop()


def _adopt_generator(generator: object) -> None:
    if (loop := events._get_running_loop()) is not None:
        loop._generators.append(ref(generator))


def _close_generator(generator: Any) -> None:
    if (loop := events._get_running_loop()) is not None:
        loop.call_soon_threadsafe(loop.create_task, generator.aclose())
