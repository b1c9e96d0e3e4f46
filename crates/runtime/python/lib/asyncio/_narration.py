"""Tells the runtime which task is running and what it waits for, so stories can show tasks."""

from __future__ import annotations

import _photofinish
from _photofinish import thread_state

import _run
from _insides import glance

from . import events, exceptions, futures, locks, queues, tasks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from _photofinish import Op

_RUNNING_TASK = object()
_SKIPPED_NUMBERS = object()
_UNHANDLED = (
    "CPython gives a task's unread exception to the loop's exception handler when the task is "
    "dropped, and Photofinish does not. Await the task, or read it in a done callback."
)


def install() -> None:
    _follow_tasks()
    _keep_unread_exceptions()
    _assume_set_order()
    _tell_waits(locks.Lock, acquire="acquire")
    _tell_waits(locks.Semaphore, acquire="acquire")
    _tell_waits(locks.Event, wait="wake")
    _tell_waits(locks.Condition, wait="wake")
    _tell_waits(locks.Barrier, wait="wake")
    _tell_waits(queues.Queue, get=None, put=None, join="wake")
    _tell(locks.Lock, release="release")
    _tell(locks.Semaphore, release="release")
    _tell(locks.Event, set="signal", clear="write")
    _tell(locks.Condition, notify="signal", notify_all="signal")
    _tell(tasks.Task, cancel="signal")
    _tell(queues.Queue, put_nowait="signal", get_nowait="take", task_done="signal")


def skip_task_number() -> None:
    """CPython makes a task here. It is counted with this thread's next, which saves a conflict."""
    state: Any = thread_state()
    state[_SKIPPED_NUMBERS] = state.get(_SKIPPED_NUMBERS, 0) + 1


def _next_task_number() -> int:
    _run.next_number("task")
    state: Any = thread_state()
    _run.numbers["task"] += state.pop(_SKIPPED_NUMBERS, 0)
    return _run.numbers["task"]


def _actor(task: Any) -> int:
    """Made on first use, as an eager task runs before its `__init__` returns."""
    fields = vars(task)
    if "_actor" not in fields:
        fields["_actor"] = _photofinish.new_task(task, task._coro)
        _run.task_actors.add(fields["_actor"])
        task._loop._task_register.set_quietly(0)
        task._loop._tasks[task] = None
    return fields["_actor"]  # type: ignore[no-any-return]


def _awaited(task: Any) -> tuple[Any, ...]:
    future = task._fut_waiter
    if future is None or hasattr(future, "_is_sleep"):
        return ()
    kind = "asyncio.Task" if isinstance(future, tasks.Task) else "asyncio.Future"
    return vars(task).get("_waits_for") or (future, kind, "await")


def _follow_tasks() -> None:
    advance = tasks.Task._Task__step_run_and_handle_result

    def advance_as_task(task: Any, error: BaseException | None) -> None:
        state = thread_state()
        outer = state.get(_RUNNING_TASK)
        state[_RUNNING_TASK] = task
        _photofinish.enter_task(_actor(task))
        if isinstance(error, exceptions.CancelledError):
            _photofinish.task_cancelled()
        try:
            advance(task, error)
        finally:
            state[_RUNNING_TASK] = outer
            done = task._state != futures._PENDING
            if done:
                task._loop._task_register.set_quietly(0)
                del task._loop._tasks[task]
            _photofinish.leave_task(done, *_awaited(task))
            if outer is not None:
                _photofinish.enter_task(_actor(outer))

    def all_tasks(loop: Any = None) -> set[Any]:
        loop = loop or events.get_running_loop()
        loop._gates.look()
        glance(loop._task_register)
        unfinished = {task for task in list(loop._tasks) if not task.done()}
        if len(unfinished) > 1:
            _photofinish.assume("set-order")
        return unfinished

    tasks.Task._Task__step_run_and_handle_result = advance_as_task
    # The library's own register of tasks is weak, and so runs code in finalisers.
    tasks._py_register_task = _actor
    all_tasks.__module__, all_tasks.__qualname__ = tasks.__name__, "all_tasks"
    tasks.all_tasks = all_tasks
    tasks._task_name_counter = _next_task_number


def _keep_unread_exceptions() -> None:
    """CPython logs these from a finaliser. Here they are reported when the script ends."""
    set_exception = futures.Future.set_exception

    def set_and_remember(future: Any, exception: BaseException) -> None:
        set_exception(future, exception)
        _run.failed_futures.append((future, _photofinish.actor()))
        if has_handler(future):
            _run.excuses.append(lambda: _UNHANDLED if future._Future__log_traceback else None)

    def has_handler(future: Any) -> bool:
        return getattr(future._loop, "_exception_handler", None) is not None

    def unread_exception(future: Any) -> object:
        if not future._Future__log_traceback:
            return None
        if has_handler(future):
            _photofinish.untracked("leaves a task's exception to the loop's exception handler")
            return None
        return future._exception

    _replace(futures.Future, "set_exception", set_and_remember)
    futures.Future._unread_exception = unread_exception
    del futures.Future.__del__, tasks.Task.__del__


def _assume_set_order() -> None:
    """These keep their tasks in sets, whose order in CPython depends on addresses."""
    wait, initialise = tasks._wait, tasks._AsCompletedIterator.__init__

    async def wait_for_set(*args: object) -> Any:
        done, pending = await wait(*args)
        if len(done) > 1 or len(pending) > 1:
            _photofinish.assume("set-order")
        return done, pending

    def initialise_from_set(iterator: Any, aws: object, timeout: object) -> None:
        initialise(iterator, aws, timeout)
        if iterator._todo_left > 1:
            _photofinish.assume("set-order")

    tasks._wait = wait_for_set
    _replace(tasks._AsCompletedIterator, "__init__", initialise_from_set)


def _replace(owner: type, name: str, method: Callable[..., object]) -> None:
    original = getattr(owner, name)
    vars(method)["__wrapped__"] = original
    method.__module__, method.__doc__ = original.__module__, original.__doc__
    method.__name__, method.__qualname__ = name, f"{owner.__name__}.{name}"
    setattr(owner, name, method)


def _tell(owner: type, **operations: Op) -> None:
    def tell(name: str, op: Op) -> None:
        method, kind, call = getattr(owner, name), f"asyncio.{owner.__name__}", name

        def told(self: object, *args: object, **kwargs: object) -> object:
            result = method(self, *args, **kwargs)
            value = result if op == "take" else args[0] if args and name == "put_nowait" else ...
            _photofinish.note(op, self, kind, call.removesuffix("_nowait"), value)
            return result

        _replace(owner, name, told)

    for name, op in operations.items():
        tell(name, op)


def _tell_waits(owner: type, **operations: Op | None) -> None:
    def tell(name: str, op: Op | None) -> None:
        method, kind = getattr(owner, name), f"asyncio.{owner.__name__}"

        async def told(self: object, *args: object, **kwargs: object) -> object:
            task = thread_state().get(_RUNNING_TASK)
            fields = {} if task is None else vars(task)
            outer = fields.get("_waits_for")
            fields["_waits_for"] = self, kind, name
            if op == "wake":
                _photofinish.note("wait", self, kind, name)
            try:
                result = await method(self, *args, **kwargs)
            finally:
                fields["_waits_for"] = outer
            if op is not None:
                _photofinish.note(op, self, kind, name)
            return result

        _replace(owner, name, told)

    for name, op in operations.items():
        tell(name, op)
