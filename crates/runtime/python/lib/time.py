"""`time`, on the virtual clock. Every run begins at noon UTC on 1 January 2025."""

import _photofinish

import _run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

timezone = altzone = daylight = 0
tzname = ("UTC", "UTC")
CLOCK_REALTIME, CLOCK_MONOTONIC = 0, 1

_SECOND = 1_000_000_000
_EPOCH_NS = 1_735_732_800 * _SECOND
_UPTIME_NS = 100_000 * _SECOND
_READING_NS = 1_000
_CALENDAR = ("asctime", "ctime", "gmtime", "localtime", "mktime", "strftime", "struct_time")
_BLOCKS_LOOP = (
    "A task calls time.sleep(), which stops every other task on its event loop for that long. "
    "To let them run, use await asyncio.sleep()."
)


def _elapsed_ns() -> int:
    """Each reading is later than the last, or a script could divide by no time at all."""
    if _photofinish.importing():
        return 0
    seconds = _photofinish.clock()
    # In a survey, nothing may depend on what other threads have read.
    if not _photofinish.is_surveyed():
        _run.clock_readings += 1
    return round(seconds * _SECOND) + _run.clock_readings * _READING_NS


def time_ns() -> int:
    return _EPOCH_NS + _elapsed_ns()


def time() -> float:
    return (_EPOCH_NS + _elapsed_ns()) / _SECOND


def monotonic_ns() -> int:
    return _UPTIME_NS + _elapsed_ns()


def monotonic() -> float:
    return (_UPTIME_NS + _elapsed_ns()) / _SECOND


def process_time_ns() -> int:
    return _elapsed_ns()


def process_time() -> float:
    return _elapsed_ns() / _SECOND


perf_counter, perf_counter_ns = monotonic, monotonic_ns
thread_time, thread_time_ns = process_time, process_time_ns


def clock_gettime(clock: int, /) -> float:
    return time() if clock == CLOCK_REALTIME else monotonic()


def clock_gettime_ns(clock: int, /) -> int:
    return time_ns() if clock == CLOCK_REALTIME else monotonic_ns()


def get_clock_info(name: str, /) -> object:
    if name not in ("time", "monotonic", "perf_counter", "process_time", "thread_time"):
        raise ValueError("unknown clock")
    from types import SimpleNamespace

    return SimpleNamespace(
        adjustable=False, implementation="virtual", monotonic=name != "time", resolution=1e-9
    )


def sleep(seconds: Any, /) -> None:
    if not isinstance(seconds, (int, float)):
        if not hasattr(seconds, "__index__"):
            kind = type(seconds).__name__
            raise TypeError(f"'{kind}' object cannot be interpreted as an integer or float")
        seconds = seconds.__index__()
    if not 0 <= seconds < 9223372036:
        if seconds < 0:
            raise ValueError("sleep length must be non-negative")
        if seconds > 0:
            raise OverflowError("timestamp out of range for platform time_t")
        raise ValueError("Invalid value NaN (not a number)")
    if seconds and _run.task_actors and _photofinish.actor() in _run.task_actors:
        _photofinish.remark(_BLOCKS_LOOP)
    _photofinish.sleep(seconds)


def tzset() -> None:
    """The zone is always UTC."""


def strptime(text: str, format: str = "%a %b %d %H:%M:%S %Y", /) -> Any:
    import _strptime

    return _strptime._strptime_time(text, format)


def __getattr__(name: str) -> Any:
    """Most scripts only sleep, so the calendar is loaded when it is wanted."""
    if name in _CALENDAR or name == "_STRUCT_TM_ITEMS":
        import _civil_time

        return getattr(_civil_time, name)
    raise AttributeError(f"module 'time' has no attribute '{name}'")


__all__ = [
    *_CALENDAR,
    *(name for name in dir() if name[0] != "_" and name != "TYPE_CHECKING"),
]
