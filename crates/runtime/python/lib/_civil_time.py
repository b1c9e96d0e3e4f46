"""The calendar half of `time`, for UTC and the C locale."""

import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

_STRUCT_TM_ITEMS = 11
_FIELDS = "tm_year tm_mon tm_mday tm_hour tm_min tm_sec tm_wday tm_yday tm_isdst".split()
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
_MONTHS = """January February March April May June July August September October November
    December""".split()
_DAYS_BEFORE_MONTH = (0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334)
_SECONDS_PER_DAY = 86400


class struct_time(tuple):  # type: ignore[type-arg]  # noqa: N801
    __module__ = "time"
    tm_zone: str | None
    tm_gmtoff: int | None

    def __new__(cls, fields: Iterable[Any]) -> struct_time:
        given = tuple(fields)
        if not 9 <= len(given) <= _STRUCT_TM_ITEMS:
            bound = "an at least 9" if len(given) < 9 else "an at most 11"
            raise TypeError(
                f"time.struct_time() takes {bound}-sequence ({len(given)}-sequence given)"
            )
        self = tuple.__new__(cls, given[:9])
        self.tm_zone, self.tm_gmtoff = (*given[9:], None, None)[:2]
        return self

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in zip(_FIELDS, self, strict=True))
        return f"time.struct_time({fields})"


for _index, _field in enumerate(_FIELDS):
    setattr(struct_time, _field, property(lambda self, index=_index: self[index]))  # type: ignore[misc]


def _days_since_epoch(year: int, month: int) -> int:
    """To the first day of the month."""
    leap_years = year if month > 2 else year - 1
    leap_days = leap_years // 4 - leap_years // 100 + leap_years // 400 - 477
    return (year - 1970) * 365 + leap_days + _DAYS_BEFORE_MONTH[month - 1]


def gmtime(seconds: float | None = None, /) -> struct_time:
    whole = int((time.time() if seconds is None else seconds) // 1)
    days, rest = divmod(whole, _SECONDS_PER_DAY)
    year = 1971 + days * 400 // 146097
    while _days_since_epoch(year, 1) > days:
        year -= 1
    month = 12
    while _days_since_epoch(year, month) > days:
        month -= 1
    date = year, month, days - _days_since_epoch(year, month) + 1
    clock = rest // 3600, rest // 60 % 60, rest % 60
    day_of_year = days - _days_since_epoch(year, 1) + 1
    return struct_time((*date, *clock, (days + 3) % 7, day_of_year, 0, "UTC", 0))


localtime = gmtime


def _checked(moment: object, function: str) -> tuple[int, ...]:
    if not isinstance(moment, tuple):
        raise TypeError("Tuple or struct_time argument required")
    if len(moment) != 9:
        raise TypeError(f"{function}(): illegal time tuple argument")
    return moment


def mktime(moment: tuple[int, ...], /) -> float:
    year, month, day, hour, minute, second = _checked(moment, "mktime")[:6]
    days = _days_since_epoch(year + (month - 1) // 12, (month - 1) % 12 + 1) + day - 1
    return float(days * _SECONDS_PER_DAY + hour * 3600 + minute * 60 + second)


def _iso_week(moment: tuple[int, ...]) -> tuple[int, int]:
    """A week belongs to the year of its Thursday."""
    thursday = gmtime(mktime(moment) + (3 - moment[6]) * _SECONDS_PER_DAY)
    return thursday[0], (thursday[7] - 1) // 7 + 1


_NUMBERS: dict[str, tuple[str, Callable[[tuple[int, ...]], int]]] = {
    "C": ("02", lambda t: t[0] // 100),
    "d": ("02", lambda t: t[2]),
    "e": ("2", lambda t: t[2]),
    "G": ("", lambda t: _iso_week(t)[0]),
    "g": ("02", lambda t: _iso_week(t)[0] % 100),
    "H": ("02", lambda t: t[3]),
    "I": ("02", lambda t: t[3] % 12 or 12),
    "j": ("03", lambda t: t[7]),
    "k": ("2", lambda t: t[3]),
    "l": ("2", lambda t: t[3] % 12 or 12),
    "M": ("02", lambda t: t[4]),
    "m": ("02", lambda t: t[1]),
    "S": ("02", lambda t: t[5]),
    "s": ("", lambda t: int(mktime(t))),
    "U": ("02", lambda t: (t[7] + 6 - (t[6] + 1) % 7) // 7),
    "u": ("", lambda t: t[6] + 1),
    "V": ("02", lambda t: _iso_week(t)[1]),
    "W": ("02", lambda t: (t[7] + 6 - t[6]) // 7),
    "w": ("", lambda t: (t[6] + 1) % 7),
    "Y": ("", lambda t: t[0]),
    "y": ("02", lambda t: t[0] % 100),
}
_WORDS: dict[str, Callable[[tuple[int, ...]], str]] = {
    "A": lambda t: _DAYS[t[6]],
    "a": lambda t: _DAYS[t[6]][:3],
    "B": lambda t: _MONTHS[t[1] - 1],
    "b": lambda t: _MONTHS[t[1] - 1][:3],
    "p": lambda t: "AM" if t[3] < 12 else "PM",
    "%": lambda t: "%",
}
_SHORTHANDS = {
    "c": "%a %b %e %H:%M:%S %Y",
    "D": "%m/%d/%y",
    "F": "%Y-%m-%d",
    "h": "%b",
    "n": "\n",
    "R": "%H:%M",
    "r": "%I:%M:%S %p",
    "T": "%H:%M:%S",
    "t": "\t",
    "X": "%H:%M:%S",
    "x": "%m/%d/%y",
    "Z": "UTC",
    "z": "+0000",
}


def strftime(format: str, moment: tuple[int, ...] | None = None, /) -> str:
    if not isinstance(format, str):
        raise TypeError(f"strftime() argument 1 must be str, not {type(format).__name__}")
    moment = gmtime() if moment is None else _checked(moment, "strftime")
    pieces = []
    while True:
        text, percent, format = format.partition("%")
        pieces.append(text)
        if not percent:
            return "".join(pieces)
        flag = "-" if format.startswith("-") else ""
        code, format = format[len(flag) : len(flag) + 1], format[len(flag) + 1 :]
        if code in _NUMBERS:
            width, number = _NUMBERS[code]
            pieces.append(f"{number(moment):{'' if flag else width}}")
        elif code in _WORDS:
            pieces.append(_WORDS[code](moment))
        elif code in _SHORTHANDS:
            format = _SHORTHANDS[code] + format
        else:
            pieces.append(f"%{flag}{code}")


def asctime(moment: tuple[int, ...] | None = None, /) -> str:
    return strftime("%c", moment)


def ctime(seconds: float | None = None, /) -> str:
    return asctime(gmtime(seconds))
