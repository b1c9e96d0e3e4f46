"""CPython's `threading`, modelled directly so that each operation is one step, or two to wait."""

import sys
from _thread import TIMEOUT_MAX, get_native_id, stack_size
from _thread import _local as local

import _photofinish
from _photofinish import Handle, Lock, RLock, get_ident

import _run
import _steps
from _boot.refusals import INSPECTION, refusing
from _calls import Function, call

from ._barrier import Barrier, BrokenBarrierError
from ._signals import BoundedSemaphore, Condition, Event, Semaphore

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

__all__ = [
    "TIMEOUT_MAX",
    "Barrier",
    "BoundedSemaphore",
    "BrokenBarrierError",
    "Condition",
    "Event",
    "ExceptHookArgs",
    "Lock",
    "RLock",
    "Semaphore",
    "Thread",
    "ThreadError",
    "Timer",
    "active_count",
    "current_thread",
    "enumerate",
    "excepthook",
    "get_ident",
    "get_native_id",
    "getprofile",
    "gettrace",
    "local",
    "main_thread",
    "setprofile",
    "setprofile_all_threads",
    "settrace",
    "settrace_all_threads",
    "stack_size",
]

for _kind in (Barrier, BoundedSemaphore, BrokenBarrierError, Condition, Event, Semaphore):
    _kind.__module__ = __name__

ThreadError = RuntimeError
settrace = settrace_all_threads = refusing("threading.settrace", INSPECTION)
setprofile = setprofile_all_threads = refusing("threading.setprofile", INSPECTION)
_NOT_INITIALISED = "Thread.__init__() not called"
_current: Callable[[], Any] = _photofinish.current


class Thread:
    _initialized = False

    def __init__(
        self,
        group: None = None,
        target: Callable[..., object] | None = None,
        name: object = None,
        args: Iterable[Any] = (),
        kwargs: dict[str, Any] | None = None,
        *,
        daemon: bool | None = None,
        context: Any = None,
    ) -> None:
        assert group is None, "group argument must be None for now"
        if name:
            name = str(name)
        else:
            name = f"Thread-{_run.next_number('thread')}"
            target_name = getattr(target, "__name__", None)
            if target_name is not None:
                name += f" ({target_name})"
        self._name: str = name
        self._target = target
        self._args = args
        self._kwargs = {} if kwargs is None else kwargs
        self._has_keywords = kwargs is not None
        self._daemonic: bool = _current()._daemonic if daemon is None else daemon
        # Private names, as subclasses often have a `_handle` or a `_bootstrap` of their own.
        self.__handle = self._os_thread_handle = Handle(self)
        self.__context = context
        self._initialized = True

    def __repr__(self) -> str:
        assert self._initialized, "Thread.__init__() was not called"
        status = "initial"
        started = self.__handle.is_started()
        if started:
            status = "started" if self.__handle.is_alive() else "stopped"
        if self._daemonic:
            status += " daemon"
        if started:
            status += f" {self.__handle.ident}"
        return f"<{type(self).__name__}({self._name}, {status})>"

    def start(self) -> None:
        if not self._initialized:
            raise RuntimeError("thread.__init__() not called")
        if not self.__handle.start(self.__live, bool(self._daemonic)):
            raise RuntimeError("threads can only be started once")

    def _start_within_step(self) -> None:
        self.__handle.start_now(self.__live, bool(self._daemonic))

    def run(self) -> None:
        try:
            target, args = self._target, self._args
            if target is None:
                return
            if self._has_keywords or self._kwargs:
                _steps.call(target, args, self._kwargs)
            elif type(target) is Function and type(args) is tuple:
                target(*args)
            else:
                call(target, args)
        finally:
            del self._target, self._args, self._kwargs

    def __live(self) -> None:
        try:
            if self.__context is None:
                call(self.run)
            else:
                self.__context.run(self.run)
        except BaseException as error:
            _uncaught(self, error)

    def join(self, timeout: float | None = None) -> None:
        if not self._initialized:
            raise RuntimeError(_NOT_INITIALISED)
        if self is _current():
            raise RuntimeError("cannot join current thread")
        if self.__handle.join(None if timeout is None else max(timeout, 0)) is None:
            raise RuntimeError("cannot join thread before it is started")

    def is_alive(self) -> bool:
        assert self._initialized, _NOT_INITIALISED
        return self.__handle.is_alive()

    @property
    def name(self) -> str:
        assert self._initialized, _NOT_INITIALISED
        return self._name

    @name.setter
    def name(self, name: object) -> None:
        assert self._initialized, _NOT_INITIALISED
        self._name = str(name)

    @property
    def ident(self) -> int | None:
        assert self._initialized, _NOT_INITIALISED
        if self is _current() or self.__handle.is_started():
            return self.__handle.ident
        return None

    native_id = ident

    @property
    def daemon(self) -> bool:
        assert self._initialized, _NOT_INITIALISED
        return self._daemonic

    @daemon.setter
    def daemon(self, daemonic: bool) -> None:
        if not self._initialized:
            raise RuntimeError(_NOT_INITIALISED)
        if self.__handle.is_started():
            raise RuntimeError("cannot set daemon status of active thread")
        self._daemonic = daemonic

    def isDaemon(self) -> bool:  # noqa: N802
        _run.deprecated("isDaemon", "get the daemon attribute")
        return self.daemon

    def setDaemon(self, daemonic: bool) -> None:  # noqa: N802
        _run.deprecated("setDaemon", "set the daemon attribute")
        self.daemon = daemonic

    def getName(self) -> str:  # noqa: N802
        _run.deprecated("getName", "get the name attribute")
        return _steps.get(self, "name")  # type: ignore[no-any-return]

    def setName(self, name: object) -> None:  # noqa: N802
        _run.deprecated("setName", "set the name attribute")
        _steps.put(self, "name", name)


class Timer(Thread):
    def __init__(
        self,
        interval: float,
        function: Callable[..., object],
        args: Iterable[Any] | None = None,
        kwargs: dict[str, Any] | None = None,
    ) -> None:
        Thread.__init__(self)
        self.interval = interval
        self.function = function
        self.args = args if args is not None else []
        self.kwargs = kwargs if kwargs is not None else {}
        self.finished = Event()

    def cancel(self) -> None:
        self.finished.set()

    def run(self) -> None:
        self.finished.wait(_steps.get(self, "interval"))
        if not self.finished.is_set():
            _steps.fire(self)
        self.finished.set()


class _MainThread(Thread):
    def __init__(self) -> None:
        Thread.__init__(self, None, None, "MainThread", daemon=False)
        _photofinish.become_main(self._os_thread_handle)


class ExceptHookArgs(tuple):  # type: ignore[type-arg]
    __slots__ = ()
    exc_type = property(lambda self: self[0])
    exc_value = property(lambda self: self[1])
    exc_traceback = property(lambda self: self[2])
    thread = property(lambda self: self[3])


def excepthook(args: Any, /) -> None:
    if args.exc_type is SystemExit:
        return
    import traceback

    name = get_ident() if args.thread is None else args.thread.name
    print(f"Exception in thread {name}:", file=sys.stderr)
    traceback.print_exception(args.exc_type, args.exc_value, args.exc_traceback)


__excepthook__ = excepthook


def _uncaught(thread: Thread, error: BaseException) -> None:
    """The script's own hook sees the exception, which still counts. The report replaces ours."""
    hook = _steps.get(sys.modules[__name__], "excepthook")
    if hook is not __excepthook__ and hook is not None:
        try:
            call(hook, (ExceptHookArgs((type(error), error, error.__traceback__, thread)),))
        except SystemExit:
            pass
        except BaseException as hook_error:
            error = hook_error
    if not isinstance(error, SystemExit):
        _run.report(error)


def current_thread() -> Thread:
    return _current()  # type: ignore[no-any-return]


def main_thread() -> Thread:
    return _run.main_thread  # type: ignore[no-any-return]


def enumerate() -> list[Any]:
    """The main thread is listed even after it has ended, as in CPython."""
    main = _run.main_thread
    return [main, *(thread for thread in _photofinish.living() if thread is not main)]


def active_count() -> int:
    return len(enumerate())


def currentThread() -> Thread:  # noqa: N802
    _run.deprecated("currentThread", "use current_thread()")
    return current_thread()


def activeCount() -> int:  # noqa: N802
    _run.deprecated("activeCount", "use active_count()")
    return active_count()


def gettrace() -> None:
    return None


getprofile = gettrace
