"""Threads and timers, and what happens to an exception that ends one."""

from __future__ import annotations

import sys

import _photofinish
from _photofinish import Gates, Handle, atomic, current_edition, get_ident

import _run
import _steps
from _boot.refusals import refuse
from _calls import Function, call
from _insides import glance, peek, poke, seal, stored, touch
from _timeouts import check_length

from ._signals import Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any, NoReturn

_NOT_INITIALISED = "Thread.__init__() not called"
_NOT_STARTED = "cannot join thread before it is started"
_MEDDLES = "reaches into a thread's job after starting it"
_current: Callable[[], Any] = _photofinish.current


def _handle_of(thread: Thread) -> Handle | None:
    """None until `Thread.__init__` has run."""
    return vars(thread).get("_Thread__handle")


def _note_meddling(thread: Thread) -> None:
    """`run` takes no step to read its job or to drop it, so another thread must leave it alone."""
    handle = _handle_of(thread)
    if handle is not None and thread is not _current():
        with atomic():
            if handle.is_started():
                vars(thread)["_Thread__meddled_with"] = True
                if "_Thread__uses_job" in vars(thread):
                    _photofinish.untracked(_MEDDLES)


def _part_of_job(name: str, dropped: bool = True) -> Any:
    """An attribute that `run` reads by itself, and that may be `dropped` when it is over."""

    def read(thread: Thread) -> Any:
        if dropped:
            _note_meddling(thread)
        return stored(thread, name)

    def write(thread: Thread, value: object) -> None:
        _note_meddling(thread)
        vars(thread)[name] = value

    def delete(thread: Thread) -> None:
        _note_meddling(thread)
        stored(thread, name)
        del vars(thread)[name]

    return property(read, write, delete)


def _alias(name: str, public: str) -> Any:
    """Where the property `public` keeps its value. The search must see the two as one."""

    def is_linked(thread: Thread) -> bool:
        is_ours = getattr(type(thread), public) is getattr(Thread, public)
        return is_ours and thread._initialized

    def read(thread: Thread) -> Any:
        return peek(thread, public) if is_linked(thread) else stored(thread, name)

    def write(thread: Thread, value: object) -> None:
        if is_linked(thread):
            poke(thread, public, value)
        vars(thread)[name] = value

    return property(read, write)


class _Started:
    """`Thread._started`, which scripts ask whether the thread has been started."""

    def __init__(self, handle: Handle) -> None:
        self.is_set = handle.is_started

    def __getattr__(self, name: str) -> NoReturn:
        if not hasattr(Event, name):
            raise AttributeError(f"'Event' object has no attribute '{name}'")
        refuse(f"Thread._started.{name}", "Use an Event of your own, under another name.")


class Thread:
    _initialized = __meddled_with = __own_started = False
    _target = _part_of_job("_target")
    _args = _part_of_job("_args")
    _kwargs = _part_of_job("_kwargs")
    _name = _alias("_name", "name")
    _daemonic = _alias("_daemonic", "daemon")
    # Set by a pool, on its workers.
    _photofinish_worker = False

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
        if type(self).__hash__ is None:
            # CPython keeps its threads in a set.
            raise TypeError(f"unhashable type: '{type(self).__name__}'")
        fields = self.__dict__
        fields["_name"] = name
        fields["_target"] = target
        fields["_args"] = args
        fields["_kwargs"] = {} if kwargs is None else kwargs
        fields["_daemonic"] = current_thread().__dict__["_daemonic"] if daemon is None else daemon
        if self.__own_started:
            del fields["_started"], self.__own_started
        self.__has_keywords = kwargs is not None
        self.__handle = Handle(self)
        self._context = context
        self._stderr = sys.stderr
        self._initialized = True

    def __repr__(self) -> str:
        assert self._initialized, "Thread.__init__() was not called"
        status = "initial"
        started = self.__handle.is_started()
        if started:
            status = "started" if self.__is_alive() else "stopped"
        if self._daemonic:
            status += " daemon"
        if started:
            status += f" {self.__handle.ident}"
        return f"<{type(self).__name__}({self._name}, {status})>"

    @property
    def _started(self) -> Any:
        handle = _handle_of(self)
        if handle is None or self.__own_started:
            return stored(self, "_started")
        return _Started(handle)

    @_started.setter
    def _started(self, value: object) -> None:
        self.__dict__["_started"] = value
        self.__own_started = True
        handle = _handle_of(self)
        if handle is not None:
            with atomic():
                if handle.is_started():
                    _photofinish.untracked("replaces the _started of a thread that has started")

    def __ask_started(self, method: str) -> Any:
        """CPython uses whatever a subclass has put in `_started` as its own event."""
        if current_edition():
            return bool(call(_steps.get(_steps.get(self, "_started"), method)))
        return None

    def start(self) -> None:
        if not self._initialized:
            raise RuntimeError("thread.__init__() not called")
        # A subclass can make its threads daemons by overriding `daemon`.
        is_ours = type(self).daemon is Thread.daemon
        daemon = self.__dict__["_daemonic"] if is_ours else peek(self, "daemon")
        started = self.__own_started and self.__ask_started("is_set")
        _run.has_started_thread = True
        if started or not self.__handle.start(self.__live, bool(daemon)):
            raise RuntimeError("threads can only be started once")
        if is_ours and self.__dict__["_daemonic"] is not daemon:
            _photofinish.untracked("sets a thread's daemon flag while another thread starts it")
        if self.__own_started:
            self.__ask_started("wait")

    def _start_within_step(self) -> None:
        _run.has_started_thread = True
        self.__handle.start_now(self.__live, bool(self.__dict__["_daemonic"]))

    def run(self) -> None:
        fields = self.__dict__
        self.__uses_job = True
        if self.__meddled_with:
            _photofinish.untracked(_MEDDLES)
        target = stored(self, "_target")
        try:
            if target is None:
                return
            args, kwargs = fields["_args"], fields["_kwargs"]
            if self.__has_keywords or kwargs:
                _steps.call(target, args, kwargs)
            elif type(target) is Function and type(args) is tuple:
                target(*args)
            else:
                call(target, args)
        finally:
            del fields["_target"], fields["_args"], fields["_kwargs"]

    def __live(self) -> None:
        try:
            if self.__own_started:
                self.__ask_started("set")
            if self._context is None:
                call(self.run)
            else:
                self._context.run(self.run)
        except BaseException as error:
            _uncaught(self, error)
        # What it kept in each `threading.local` dies before it can be joined.
        _photofinish.thread_state().clear()

    def join(self, timeout: float | None = None) -> None:
        if not self._initialized:
            raise RuntimeError(_NOT_INITIALISED)
        if self.__own_started and self.__ask_started("is_set") is False:
            raise RuntimeError(_NOT_STARTED)
        if self is _current():
            raise RuntimeError("cannot join current thread")
        if timeout is not None:
            timeout = max(timeout, 0)
            if timeout != timeout:
                raise ValueError("Invalid value NaN (not a number)")
            check_length(timeout)
        if self.__handle.join(timeout) is None:
            raise RuntimeError(_NOT_STARTED)

    def is_alive(self) -> bool:
        assert self._initialized, _NOT_INITIALISED
        if self.__own_started and self.__ask_started("is_set") is False:
            return False
        return self.__is_alive()

    def __is_alive(self) -> bool:
        if self._photofinish_worker:
            _run.depend_on_pool_lifetimes("asked")
        return self.__handle.is_alive()

    @property
    def name(self) -> str:
        assert self._initialized, _NOT_INITIALISED
        return self.__dict__["_name"]  # type: ignore[no-any-return]

    @name.setter
    def name(self, name: object) -> None:
        assert self._initialized, _NOT_INITIALISED
        self.__dict__["_name"] = str(name)

    @property
    def ident(self) -> int | None:
        assert self._initialized, _NOT_INITIALISED
        _photofinish.assume("idents")
        if self is _current() or self.__handle.is_started():
            return self.__handle.ident
        return None

    native_id = _ident = _native_id = ident

    @property
    def daemon(self) -> bool:
        assert self._initialized, _NOT_INITIALISED
        return self.__dict__["_daemonic"]  # type: ignore[no-any-return]

    @daemon.setter
    def daemon(self, daemonic: bool) -> None:
        if not self._initialized:
            raise RuntimeError(_NOT_INITIALISED)
        # The value must change in the step that the script announced as its write.
        with atomic():
            started = self.__handle.is_started()
        if not started:
            self.__dict__["_daemonic"] = daemonic
        # Stored schedules count this step.
        self.__handle.is_started()
        if started:
            raise RuntimeError("cannot set daemon status of active thread")

    def isDaemon(self) -> bool:  # noqa: N802
        _run.deprecated("isDaemon", "get the daemon attribute")
        return peek(self, "daemon")  # type: ignore[no-any-return]

    def setDaemon(self, daemonic: bool) -> None:  # noqa: N802
        _run.deprecated("setDaemon", "set the daemon attribute")
        if self._initialized:
            self.__handle.is_started()
        poke(self, "daemon", daemonic)

    def getName(self) -> str:  # noqa: N802
        _run.deprecated("getName", "get the name attribute")
        return _steps.get(self, "name")  # type: ignore[no-any-return]

    def setName(self, name: object) -> None:  # noqa: N802
        _run.deprecated("setName", "set the name attribute")
        _steps.put(self, "name", name)


seal(
    Thread,
    """_bootstrap _bootstrap_inner _delete _ident _invoke_excepthook _native_id _os_thread_handle
    _set_ident _set_native_id _set_os_name""",
)


class Timer(Thread):
    finished = _part_of_job("finished", dropped=False)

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
        vars(self).update(finished=Event(), _Thread__uses_job=True)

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
        _photofinish.become_main(vars(self)["_Thread__handle"])


class _DummyThread(Thread):
    """A thread that `_thread` started. `threading` hears of it when it asks who it is."""

    def __init__(
        self, function: Callable[..., object], args: tuple[object, ...], kwargs: Any
    ) -> None:
        self.__listed = not current_edition()
        name = f"Dummy-{_run.next_number('thread')}" if self.__listed else "Dummy"
        Thread.__init__(self, None, function, name, args, kwargs, daemon=True)
        self.__listing = Gates(self, "Thread")

    def _launch(self) -> int | None:
        self.start()
        handle: Handle = vars(self)["_Thread__handle"]
        return handle.ident

    def _enlist(self) -> None:
        if not self.__listed:
            vars(self)["_name"] = f"Dummy-{_run.next_number('thread')}"
            self.__listed = True
            touch(self.__listing)

    def _is_listed(self) -> bool:
        glance(self.__listing)
        return self.__listed

    def is_alive(self) -> bool:
        if not super().is_alive():
            raise RuntimeError("thread is not alive")
        return True

    def join(self, timeout: float | None = None) -> NoReturn:
        raise RuntimeError("cannot join a dummy thread")


def current_thread() -> Thread:
    thread: Thread = _current()
    if type(thread) is _DummyThread:
        thread._enlist()
    return thread


class ExceptHookArgs(tuple):  # type: ignore[type-arg]
    __module__ = "_thread"
    __slots__ = ()
    __match_args__ = ("exc_type", "exc_value", "exc_traceback", "thread")
    exc_type = property(lambda self: self[0])
    exc_value = property(lambda self: self[1])
    exc_traceback = property(lambda self: self[2])
    thread = property(lambda self: self[3])

    def __init__(self, sequence: Iterable[object]) -> None:
        if len(self) != 4:
            given = f"{len(self)}-sequence given"
            raise TypeError(f"_thread._ExceptHookArgs() takes a 4-sequence ({given})")

    def __repr__(self) -> str:
        fields = (f"{name}={getattr(self, name)!r}" for name in self.__match_args__)
        return f"_thread._ExceptHookArgs({', '.join(fields)})"


def excepthook(args: ExceptHookArgs, /) -> None:
    if type(args) is not ExceptHookArgs:
        raise TypeError("_thread.excepthook argument type must be ExceptHookArgs")
    if isinstance(args.exc_type, type) and issubclass(args.exc_type, SystemExit):
        return
    import traceback

    name = get_ident() if args.thread is None else peek(args.thread, "name")
    print(f"Exception in thread {name}:", file=sys.stderr)
    traceback.print_exception(args.exc_type, args.exc_value, args.exc_traceback)


def _uncaught(thread: Thread, error: BaseException) -> None:
    """The script's own hook sees the exception, which still counts. The report replaces ours."""
    hook = _steps.get(sys.modules["threading"], "excepthook")
    if hook is not excepthook and hook is not None and type(thread) is not _DummyThread:
        try:
            call(hook, (ExceptHookArgs((type(error), error, error.__traceback__, thread)),))
        except SystemExit:
            pass
        except BaseException as hook_error:
            error = hook_error
    if not isinstance(error, SystemExit) or _run.cuts_harness_short(error):
        _run.report(error)
