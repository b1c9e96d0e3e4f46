"""What a checked function gets for `import pytest`. It runs in the engine."""

import re
from types import TracebackType
from typing import NoReturn

__all__ = ["fail", "raises"]


def fail(reason: str = "") -> NoReturn:
    raise AssertionError(reason)


class raises:  # noqa: N801
    value: BaseException

    def __init__(
        self,
        expected: type[BaseException] | tuple[type[BaseException], ...],
        *,
        match: str | re.Pattern[str] | None = None,
    ) -> None:
        self._expected = expected
        self._match = match

    def __enter__(self) -> "raises":
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> bool:
        if error is None:
            fail(f"{self._expected} was not raised")
        if not isinstance(error, self._expected):
            return False
        self.value, self.type = error, kind
        if self._match is not None:
            self.match(self._match)
        return True

    def match(self, pattern: str | re.Pattern[str]) -> bool:
        text = "\n".join([str(self.value), *getattr(self.value, "__notes__", [])])
        if not re.search(pattern, text):
            fail(f"{text!r} does not match {pattern!r}")
        return True
