"""The reader and writer under `csv`. This module is instrumented, and `_csv_text` is not."""

import _photofinish

import _csv_text
from _csv_text import (
    QUOTE_ALL,
    QUOTE_MINIMAL,
    QUOTE_NONE,
    QUOTE_NONNUMERIC,
    QUOTE_NOTNULL,
    QUOTE_STRINGS,
    Error,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any, NoReturn, Self

_DEFAULTS: dict[str, object] = {
    "delimiter": ",",
    "doublequote": True,
    "escapechar": None,
    "lineterminator": "\r\n",
    "quotechar": '"',
    "quoting": None,
    "skipinitialspace": False,
    "strict": False,
}
_dialects: dict[str, Dialect] = {}
_field_limit = 128 * 1024


class Dialect:
    lineterminator: str
    quoting: int
    _rules: _csv_text.Rules

    def __init__(self, dialect: object = None, **options: object) -> None:
        base = get_dialect(dialect) if isinstance(dialect, str) else dialect
        for name in options:
            if name not in _DEFAULTS:
                raise TypeError(f"this function got an unexpected keyword argument '{name}'")
        settings: dict[str, Any] = {
            name: options.get(name, getattr(base, name, usual)) for name, usual in _DEFAULTS.items()
        }
        if settings["quoting"] is None:
            settings["quoting"] = QUOTE_NONE if settings["quotechar"] is None else QUOTE_MINIMAL
        _check(settings)
        order = "delimiter quotechar escapechar doublequote skipinitialspace quoting strict"
        vars(self).update(settings, _rules=tuple([settings[name] for name in order.split()]))

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"attribute '{name}' of '_csv.Dialect' objects is not writable")


def _check(settings: dict[str, Any]) -> None:
    for name in ("delimiter", "escapechar", "quotechar"):
        letter = settings[name]
        if letter is None and name != "delimiter":
            continue
        wanted = f'"{name}" must be a unicode character' + " or None" * (name != "delimiter")
        if not isinstance(letter, str):
            raise TypeError(f"{wanted}, not {type(letter).__name__}")
        if len(letter) != 1:
            raise TypeError(f"{wanted}, not a string of length {len(letter)}")
        if letter in "\r\n":
            raise ValueError(f"bad {name} value")
        if name != "delimiter" and letter == settings["delimiter"]:
            raise ValueError(f"bad delimiter or {name} value")
    if not isinstance(settings["lineterminator"], str):
        kind = type(settings["lineterminator"]).__name__
        raise TypeError(f'"lineterminator" must be a string, not {kind}')
    if settings["quoting"] not in range(QUOTE_NOTNULL + 1):
        raise TypeError('bad "quoting" value')
    if settings["quotechar"] is None and settings["quoting"] != QUOTE_NONE:
        raise TypeError("quotechar must be set if quoting enabled")


_USUAL = Dialect()


class Reader:
    def __init__(self, lines: Iterable[str], dialect: Dialect) -> None:
        self._lines = iter(lines)
        self.dialect = dialect
        self.line_num = 0

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> list[str | float | None]:
        rules, reading = self.dialect._rules, _csv_text.NEW_RECORD
        for line in self._lines:
            if not isinstance(line, str):
                raise Error(
                    f"iterator should return strings, not {type(line).__name__} "
                    "(the file should be opened in text mode)"
                )
            with _photofinish.atomic():
                self.line_num += 1
            reading = _csv_text.read_line(line, reading, rules, _field_limit)
            if reading[0] == _csv_text.START:
                return list(_csv_text.values(reading[1], self.dialect.quoting))
        place, fields, last = reading
        if place != _csv_text.QUOTED and not last[0]:
            raise StopIteration
        if rules[-1]:
            raise Error("unexpected end of data")
        return list(_csv_text.values((*fields, last), self.dialect.quoting))


class Writer:
    def __init__(self, file: Any, dialect: Dialect) -> None:
        self._write: Any = getattr(file, "write", None)
        if not callable(self._write):
            raise TypeError('argument 1 must have a "write" method')
        self.dialect = dialect

    def writerow(self, row: Iterable[object], /) -> object:
        dialect = self.dialect
        try:
            values = iter(row)
        except TypeError:
            raise Error(f"iterable expected, not {type(row).__name__}") from None
        quoting = dialect.quoting
        fields = [(None if it is None else str(it), _wants_quotes(it, quoting)) for it in values]
        line = _csv_text.write_line(tuple(fields), dialect._rules, dialect.lineterminator)
        return self._write(line)

    def writerows(self, rows: Iterable[Iterable[object]], /) -> None:
        for row in rows:
            self.writerow(row)


def _wants_quotes(value: object, quoting: int) -> bool:
    if quoting == QUOTE_NONNUMERIC:
        return not any(hasattr(type(value), it) for it in ("__index__", "__float__", "__complex__"))
    if quoting == QUOTE_STRINGS:
        return isinstance(value, str)
    return quoting == QUOTE_ALL or (quoting == QUOTE_NOTNULL and value is not None)


def _chosen(dialect: object, options: dict[str, object]) -> Dialect:
    if dialect is None and not options:
        return _USUAL
    base = get_dialect(dialect) if isinstance(dialect, str) else dialect
    return base if type(base) is Dialect and not options else Dialect(base, **options)


def reader(iterable: Iterable[str], /, dialect: object = None, **options: object) -> Reader:
    return Reader(iterable, _chosen(dialect, options))


def writer(fileobj: object, /, dialect: object = None, **options: object) -> Writer:
    return Writer(fileobj, _chosen(dialect, options))


def register_dialect(name: str, /, dialect: object = None, **options: object) -> None:
    if not isinstance(name, str):
        raise TypeError("dialect name must be a string")
    _dialects[name] = Dialect(dialect, **options)


def unregister_dialect(name: str) -> None:
    if _dialects.pop(name, None) is None:
        raise Error("unknown dialect")


def get_dialect(name: str) -> Dialect:
    dialect = _dialects.get(name)
    if dialect is None:
        raise Error("unknown dialect")
    return dialect


def list_dialects() -> list[str]:
    return list(_dialects)


def field_size_limit(new_limit: int | None = None) -> int:
    global _field_limit
    old = _field_limit
    if new_limit is not None:
        _field_limit = new_limit
    return old
