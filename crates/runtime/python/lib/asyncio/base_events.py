"""An event loop with no input or output, whose timers run on the virtual clock."""

import concurrent.futures
import sys
import time
from _collections import deque
from _weakref import ref

import _photofinish
from _photofinish import Gates, get_ident, now

import _run
from _boot.refusals import NETWORK, PROCESSES, refusing
from _calls import call

from . import coroutines, events, futures, tasks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_WOKEN = 1
_CLOCK_AT_START = time._UPTIME_NS / 1e9
# A loop that is never idle still takes time: this many turns last until the next timer, or a pause.
_BUSY_TURNS, _BUSY_PAUSE = 200, 0.05


class BaseEventLoop(events.AbstractEventLoop):
    def __init__(self) -> None:
        # Stands for the ready queue and the timers, which other threads can add to.
        self._gates = Gates(self, "asyncio.EventLoop")
        self._ready: deque[Any] = deque()
        # In the order that they will fire. The deadlines count from the start of the run.
        self._timers: list[Any] = []
        self._deadlines: list[float] = []
        self._late_timer: object = None
        self._busy_turns = 0
        self._tasks: dict[Any, None] = {}
        self._generators: list[Any] = []
        self._thread_id: int | None = None
        self._stopping = self._closed = self._debug = self._executor_closed = False
        self._default_executor: Any = None
        self._task_factory: Any = None
        self._exception_handler: Any = None
        self.slow_callback_duration = 0.1

    def __repr__(self) -> str:
        state = f"running={self.is_running()} closed={self.is_closed()} debug={self._debug}"
        return f"<_UnixSelectorEventLoop {state}>"

    def time(self) -> float:
        # The library works out deadlines from this, and equal ones must stay equal.
        if sys._getframe(1).f_globals.get("__name__") == "asyncio.timeouts":
            return _CLOCK_AT_START + now()
        return time.monotonic()

    def is_running(self) -> bool:
        self._gates.look()
        return self._thread_id is not None

    def is_closed(self) -> bool:
        self._gates.look()
        return self._closed

    def get_debug(self) -> bool:
        """Never true, as CPython's checks for debugging look at frames and the real clock."""
        return False

    def set_debug(self, enabled: bool) -> None:
        self._debug = enabled

    def _change(self) -> None:
        """Take a step that changes the loop, which must be open."""
        self._gates.step()
        if self._closed:
            raise RuntimeError("Event loop is closed")
        self._gates.set(self._gates.open)

    def call_soon(self, callback: Callable[..., object], *args: object, context: Any = None) -> Any:
        handle = events.Handle(callback, args, self, context)
        self._change()
        self._ready.append(handle)
        return handle

    def call_soon_threadsafe(
        self, callback: Callable[..., object], *args: object, context: Any = None
    ) -> Any:
        handle = BaseEventLoop.call_soon(self, callback, *args, context=context)
        self._gates.set(_WOKEN)
        return handle

    def call_later(
        self, delay: float, callback: Callable[..., object], *args: object, context: Any = None
    ) -> Any:
        if delay is None:
            raise TypeError("delay must not be None")
        if callback is futures._set_result_unless_cancelled:
            vars(args[0])["_is_sleep"] = True
        self._change()
        return self._add_timer(now() + delay, callback, args, context)

    def call_at(
        self, when: float, callback: Callable[..., object], *args: object, context: Any = None
    ) -> Any:
        if when is None:
            raise TypeError("when cannot be None")
        self._change()
        return self._add_timer(when - _CLOCK_AT_START, callback, args, context)

    def _add_timer(
        self, deadline: float, callback: Any, args: tuple[object, ...], context: Any
    ) -> Any:
        deadline = round(deadline, 9)
        timer = events.TimerHandle(_CLOCK_AT_START + deadline, callback, args, self, context)
        at = len(self._deadlines)
        while at and self._deadlines[at - 1] > deadline:
            at -= 1
        self._deadlines.insert(at, deadline)
        self._timers.insert(at, timer)
        return timer

    def _timer_handle_cancelled(self, handle: object) -> None:
        self._gates.step()
        for at, timer in enumerate(self._timers):
            if timer is handle:
                del self._timers[at], self._deadlines[at]
                return

    def _run_once(self) -> None:
        self._wait_for_work()
        self._release_due_timers()
        ready = self._ready
        for _ in range(len(ready)):
            handle = ready.popleft()
            if not handle._cancelled:
                handle._run()

    def _wait_for_work(self) -> None:
        gates = self._gates
        gates.step()
        timeout = None
        if self._deadlines and self._deadlines[0] != float("inf"):
            timeout = max(round(self._deadlines[0] - now(), 9), 0)
        if not self._ready and not self._stopping and timeout != 0:
            self._busy_turns = 0
            # Only `call_soon_threadsafe` ends this wait early, as in CPython.
            gates.take(_WOKEN, "run", timeout)
        elif timeout:
            self._busy_turns += 1
            if self._busy_turns % _BUSY_TURNS == 0:
                _photofinish.sleep(min(timeout, _BUSY_PAUSE))
                gates.step()
        gates.set(0)

    def _release_due_timers(self) -> None:
        timers, deadlines = self._timers, self._deadlines
        due = now() + 2e-9
        while deadlines and deadlines[0] <= due:
            timer = timers.pop(0)
            del deadlines[0]
            after = None if timer is self._late_timer else _photofinish.late_timer(deadlines)
            if after is None:
                self._ready.append(timer)
            else:
                self._late_timer = timer
                timers.insert(after + 1, timer)
                deadlines.insert(after + 1, deadlines[after])

    def _check_can_run(self) -> None:
        self._change()
        if self._thread_id is not None:
            raise RuntimeError("This event loop is already running")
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
                self._gates.step()
                if self._stopping:
                    break
        finally:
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
        self._deadlines.clear()
        executor, self._default_executor = self._default_executor, None
        if executor is not None:
            executor.shutdown(wait=False)

    def create_future(self) -> Any:
        return futures.Future(loop=self)

    def create_task(self, coro: Any, **options: Any) -> Any:
        self._change()
        if self._task_factory is not None:
            return self._task_factory(self, coro, **options)
        return tasks.Task(coro, loop=self, **options)

    def set_task_factory(self, factory: object) -> None:
        if factory is not None and not callable(factory):
            raise TypeError("task factory must be a callable or None")
        self._task_factory = factory

    def get_task_factory(self) -> Any:
        return self._task_factory

    def run_in_executor(self, executor: Any, func: Callable[..., object], *args: object) -> Any:
        self._change()
        if executor is None:
            if self._executor_closed:
                raise RuntimeError("Executor shutdown has been called")
            if self._default_executor is None:
                self._default_executor = concurrent.futures.ThreadPoolExecutor(None, "asyncio")
            executor = self._default_executor
        return futures.wrap_future(executor.submit(func, *args), loop=self)

    def set_default_executor(self, executor: object) -> None:
        if not isinstance(executor, concurrent.futures.ThreadPoolExecutor):
            raise TypeError("executor must be ThreadPoolExecutor instance")
        self._default_executor = executor

    def _finished(self) -> Any:
        """In place of a coroutine with nothing to do, which would show in stories as a task."""
        future = self.create_future()
        future.set_result(None)
        return future

    def shutdown_asyncgens(self) -> Any:
        generators = [reference() for reference in self._generators]
        closers = [each.aclose() for each in generators if each and each.ag_frame is not None]
        self._generators.clear()
        if not closers:
            return self._finished()
        return tasks.gather(*map(self.create_task, closers))

    def shutdown_default_executor(self, timeout: float | None = None) -> Any:
        """The loop must go on meanwhile, as a job may be waiting for it."""
        self._executor_closed = True
        if self._default_executor is None:
            return self._finished()
        future = self.create_future()

        def _do_shutdown() -> None:
            self._default_executor.shutdown(wait=True)
            if not self.is_closed():
                self.call_soon_threadsafe(futures._set_result_unless_cancelled, future, None)

        import threading

        threading.Thread(target=_do_shutdown).start()
        return future

    def get_exception_handler(self) -> Any:
        return self._exception_handler

    def set_exception_handler(self, handler: object) -> None:
        if handler is not None and not callable(handler):
            raise TypeError(f"A callable object or None is expected, got {handler!r}")
        self._exception_handler = handler

    def default_exception_handler(self, context: dict[str, Any]) -> None:
        if isinstance(context.get("exception"), BaseException):
            _run.report(context["exception"])
        else:
            sys.stderr.write(f"{context.get('message', 'Unhandled exception in event loop')}\n")

    def call_exception_handler(self, context: dict[str, Any]) -> None:
        if self._exception_handler is None:
            self.default_exception_handler(context)
            return
        try:
            call(self._exception_handler, (self, context))
        except Exception as error:
            _run.report(error)

    def add_signal_handler(self, sig: int, callback: object, *args: object) -> None:
        """No signal ever arrives."""
        if coroutines.iscoroutine(callback):
            raise TypeError("coroutines cannot be used with add_signal_handler()")

    def remove_signal_handler(self, sig: int) -> bool:
        return True


for _name in vars(events.AbstractEventLoop).keys() - vars(BaseEventLoop).keys():
    if not _name.startswith("_"):
        _reason = PROCESSES if _name.startswith("subprocess") else NETWORK
        setattr(BaseEventLoop, _name, refusing(f"loop.{_name}", _reason))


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


class Policy(events._BaseDefaultEventLoopPolicy):
    _loop_factory = BaseEventLoop

    @staticmethod
    def install(policy: object) -> None:
        """Use `policy` for the rest of this run."""
        usual = events._event_loop_policy
        if policy is not None and isinstance(usual, Policy):
            events._event_loop_policy = policy
            _photofinish.after_run(lambda: setattr(events, "_event_loop_policy", usual))
