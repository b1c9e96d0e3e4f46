"""A queue's operations on a real lock and conditions, for a script that uses those itself.

Every attribute is read afresh, with a step, since such a script may change any of them.
"""

from _queue import Empty, check_timeout

from _steps import get, put
from _timeouts import deadline_after, time_left

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


class Full(Exception):  # noqa: N818
    __module__ = "queue"


class ShutDown(Exception):  # noqa: N818
    __module__ = "queue"


def _wait_until(
    ready: Callable[[], object], condition: Any, block: bool, timeout: float | None
) -> bool:
    deadline = deadline_after(timeout) if block else None
    while not ready():
        left = time_left(deadline)
        if not block or left == 0:
            return False
        condition.wait(left)
    return True


def add(queue: Any, item: object, block: bool, timeout: float | None) -> None:
    def has_room() -> bool:
        if get(queue, "is_shutdown"):
            raise ShutDown
        return not bounded or queue._qsize() < get(queue, "maxsize")

    with (not_full := get(queue, "not_full")):
        bounded = get(queue, "maxsize") > 0
        check_timeout(block and bounded, timeout)
        if not _wait_until(has_room, not_full, block, timeout if bounded else None):
            raise Full
        queue._put(item)
        put(queue, "unfinished_tasks", get(queue, "unfinished_tasks") + 1)
        get(queue, "not_empty").notify()


def remove(queue: Any, block: bool, timeout: float | None) -> Any:
    def has_item() -> bool:
        if queue._qsize():
            return True
        if get(queue, "is_shutdown"):
            raise ShutDown
        return False

    with (not_empty := get(queue, "not_empty")):
        if not _wait_until(has_item, not_empty, block, timeout):
            raise Empty
        item = queue._get()
        get(queue, "not_full").notify()
        return item


def size(queue: Any) -> Any:
    with get(queue, "mutex"):
        return queue._qsize()


def task_done(queue: Any) -> None:
    with (all_done := get(queue, "all_tasks_done")):
        left = get(queue, "unfinished_tasks") - 1
        if left < 0:
            raise ValueError("task_done() called too many times")
        if not left:
            all_done.notify_all()
        put(queue, "unfinished_tasks", left)


def join(queue: Any) -> None:
    with (all_done := get(queue, "all_tasks_done")):
        _wait_until(lambda: not get(queue, "unfinished_tasks"), all_done, True, None)


def shut_down(queue: Any, immediate: bool) -> None:
    with get(queue, "mutex"):
        put(queue, "is_shutdown", True)
        while immediate and queue._qsize():
            queue._get()
            put(queue, "unfinished_tasks", max(get(queue, "unfinished_tasks") - 1, 0))
        for name in ("not_empty", "not_full", *(("all_tasks_done",) if immediate else ())):
            get(queue, name).notify_all()
