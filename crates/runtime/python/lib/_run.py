"""The state of the current run, which the other modules share, and how a run's errors are told."""

import _photofinish
from _photofinish import Gates

from _boot.refusals import gap_behind

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# Stands for the counters that name threads, pools and tasks, and for the list of exit handlers.
counters: Gates
# Stands for `pools` and `exiting`.
pool_registry: Gates

main_thread: Any
numbers: dict[str, int] = {}
pools: list[Any] = []
exiting = False
exit_handlers: list[tuple[Callable[..., object], tuple[object, ...], dict[str, object]]] = []
# Futures and tasks that hold an exception, each with the actor that put it there.
failed_futures: list[tuple[Any, int]] = []
clock_readings = 0


class Interpreter:
    """The owner of the gates that belong to no object of the script."""


_interpreter = Interpreter()


def begin() -> None:
    global counters, pool_registry
    counters = Gates(_interpreter, "interpreter")
    pool_registry = Gates(_interpreter, "interpreter")
    _photofinish.after_run(_forget)


def _forget() -> None:
    global main_thread, exiting, clock_readings
    main_thread = None
    exiting = False
    clock_readings = 0
    numbers.clear()
    pools.clear()
    exit_handlers.clear()
    failed_futures.clear()


def next_number(series: str) -> int:
    """Take a step that counts from 1. The number shows in a name, so the order matters."""
    counters.step()
    number = numbers[series] = numbers.get(series, 0) + 1
    return number


def report(error: BaseException, unread: bool = False, actor: int | None = None) -> None:
    """Report an exception that nothing caught. What is missing here is no fault of a schedule."""
    gap = _photofinish.unobserved(gap_behind, error)
    if gap is not None:
        try:
            raise error
        except BaseException:
            _photofinish.unsupported(gap)
    _photofinish.fail(error, unread, actor)


def deprecated(old: str, advice: str) -> None:
    import warnings

    _photofinish.unobserved(
        warnings.warn, f"{old}() is deprecated, {advice} instead", DeprecationWarning, 3
    )
