"""The state of the current run, which the other modules share, and how a run's errors are told."""

import _photofinish
from _photofinish import Gates

from _boot import supplies
from _boot.refusals import gap_behind
from _files import missing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Literal

    from _photofinish import Contents

# Stands for the counters that name threads, pools and tasks, and for the list of exit handlers.
counters: Gates
# Stands for `pools`, `daemon_pools` and `exiting`.
pool_registry: Gates

main_thread: Any
numbers: dict[str, int] = {}
pools: list[Any] = []
# Pools whose workers are daemons. They are stopped when all else is over.
daemon_pools: list[Any] = []
has_started_thread = False
# The numbers that `_photofinish.actor` gives in asyncio's tasks.
task_actors: set[int] = set()
exiting = False
exit_handlers: list[tuple[Callable[..., object], tuple[object, ...], dict[str, object]]] = []
# Futures and tasks that hold an exception, each with the actor that put it there.
failed_futures: list[tuple[Any, int]] = []
clock_readings = 0
# Each says, if it can, why a failure at this moment may be one that CPython would not have.
excuses: list[Callable[[], str | None]] = []
_lifetime_facts: set[str] = set()


class Interpreter:
    """The owner of the gates that belong to no object of the script."""


_interpreter = Interpreter()


def begin() -> None:
    global counters, pool_registry
    counters = Gates(_interpreter, "interpreter", 0, _counted)
    pool_registry = Gates(_interpreter, "interpreter", 0, _registered)
    _photofinish.after_run(_forget)


def _counted() -> Contents:
    """The script's end runs its exit handlers, and takes no step to look for them."""
    return None if exit_handlers else tuple(sorted(numbers.items()))


def _registered() -> Contents:
    return exiting, *pools, *daemon_pools


def _forget() -> None:
    global main_thread, exiting, has_started_thread, clock_readings
    main_thread = None
    exiting = has_started_thread = False
    clock_readings = 0
    numbers.clear()
    pools.clear()
    daemon_pools.clear()
    task_actors.clear()
    supplies.forget()
    exit_handlers.clear()
    failed_futures.clear()
    excuses.clear()
    _lifetime_facts.clear()


def next_number(series: str) -> int:
    """Take a step that counts from 1. The number shows in a name, so the order matters."""
    counters.step()
    number = numbers[series] = numbers.get(series, 0) + 1
    return number


def excuse() -> str | None:
    return next(filter(None, (each() for each in excuses)), None)


def report(error: BaseException, unread: bool = False, actor: int | None = None) -> None:
    """Report an exception that nothing caught. What is missing here is no fault of a schedule."""
    gap = _photofinish.unobserved(gap_behind, error) or excuse()
    if gap is not None:
        try:
            raise error
        except BaseException:
            _photofinish.unsupported(gap)
    is_concurrent = has_started_thread or bool(task_actors)
    if lack := _photofinish.unobserved(supplies.lack_behind, error, is_concurrent):
        _photofinish.suspect(lack)
    _photofinish.unobserved(missing.suspect, error)
    _photofinish.fail(error, unread, actor)


def cuts_harness_short(request: SystemExit) -> bool:
    """Whether a solution has exited from under the harness, whose later checks would be skipped."""
    if not _photofinish.is_harness():
        return False
    places, entry = [], request.__traceback__
    while entry is not None:
        places.append((entry.tb_frame.f_code.co_filename, entry.tb_lineno))
        entry = entry.tb_next
    places = [it for it in places if not it[0].startswith("<runtime>")]
    files = [file.removeprefix("/project/") for file, _ in places]
    if "script.py" not in files:
        return False
    # A solution may hand the harness `sys.exit` itself to call, and then has no frame.
    is_borrowed = files[-1] == "script.py" and not _names_exit(places[-1][1])
    if is_cut := is_borrowed or "solution.py" in files:
        _photofinish.remark("The solution exits before the harness has finished.")
    return is_cut


def _names_exit(line: int) -> bool:
    text = str(_photofinish.source("script.py")).split("\n")[line - 1].lower()
    return "exit" in text or "quit" in text or text.strip().startswith("raise")


def stop_daemon_pools() -> None:
    if daemon_pools:
        pool_registry.look()
        for pool in tuple(daemon_pools):
            pool.terminate()


def depend_on_pool_lifetimes(fact: Literal["asked", "dropped"]) -> None:
    """Note that the script asked which threads are alive, or dropped a pool that was still open.

    Which thread lets go of a pool last is no step, so a script that does both could see more than
    the search does.
    """
    _lifetime_facts.add(fact)
    if len(_lifetime_facts) == 2:
        _photofinish.untracked("asks which threads are alive, and drops a pool that is still open")


def warn(message: str, depth: int, category: type[Warning] = DeprecationWarning) -> None:
    import warnings

    _photofinish.unobserved(warnings.warn, message, category, depth)


def deprecated(old: str, advice: str) -> None:
    warn(f"{old}() is deprecated, {advice} instead", 4)
