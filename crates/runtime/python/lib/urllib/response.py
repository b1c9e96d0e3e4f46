"""What `urlopen` gives, and `HTTPError` is. This module is instrumented."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, Self


class addinfourl:  # noqa: N801
    def __init__(self, fp: Any, headers: Any, url: str, code: int | None = None) -> None:
        self.fp = fp
        self.headers = headers
        self.url = url
        self.code = code

    def _body(self) -> Any:
        return self.fp

    @property
    def status(self) -> int | None:
        return self.code

    @property
    def closed(self) -> Any:
        return self.fp.closed

    def getcode(self) -> int | None:
        return self.code

    def geturl(self) -> str:
        return self.url

    def info(self) -> Any:
        return self.headers

    def read(self, amt: int | None = None) -> Any:
        return b"" if self.closed else self._body().read(amt)

    def readline(self, limit: int = -1) -> Any:
        return b"" if self.closed else self._body().readline(limit)

    def readlines(self) -> list[bytes]:
        return list(self)

    def __iter__(self) -> Iterator[bytes]:
        while line := self.readline():
            yield line

    def close(self) -> None:
        self.fp.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
