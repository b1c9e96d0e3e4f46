"""A request as it would be sent, and its response."""

import json
from datetime import timedelta
from io import BytesIO

import _replies

from .exceptions import HTTPError, JSONDecodeError
from .structures import CaseInsensitiveDict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, Self


class PreparedRequest:
    def __init__(self) -> None:
        self.method = self.url = ""
        self.headers = CaseInsensitiveDict()
        self.body: object = None

    def __repr__(self) -> str:
        return f"<PreparedRequest [{self.method}]>"


class Response:
    status_code: Any = None
    reason: str | None = None
    url: Any = None
    encoding: str | None = None
    request: PreparedRequest | None = None
    apparent_encoding = "utf-8"
    _content = b""
    _seconds = 0.0
    _is_set = True
    _raw: BytesIO | None = None

    def __init__(self) -> None:
        self.headers = CaseInsensitiveDict()
        self.cookies: dict[str, str] = {}
        self.history: list[Response] = []

    def __repr__(self) -> str:
        return f"<Response [{self.status_code}]>"

    def __bool__(self) -> bool:
        return self.ok

    def __iter__(self) -> Iterator[Any]:
        return self.iter_content(128)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """There is no connection to give back."""

    @property
    def ok(self) -> bool:
        return not 400 <= self.status_code < 600

    @property
    def is_redirect(self) -> bool:
        return self.status_code in (301, 302, 303, 307, 308) and "location" in self.headers

    @property
    def elapsed(self) -> timedelta:
        return timedelta(seconds=self._seconds)

    @property
    def content(self) -> bytes:
        if not self._is_set:
            _replies.note_unanswered(self.url)
        return self._content

    @property
    def text(self) -> str:
        return self.content.decode(self.encoding or "utf-8", "replace")

    @property
    def raw(self) -> BytesIO:
        if self._raw is None:
            self._raw = BytesIO(self.content)
        return self._raw

    def json(self, **kwargs: Any) -> Any:
        text = self.text
        if text and not self._is_set:
            return _replies.Unanswered(self.url)
        try:
            return json.loads(text, **kwargs)
        except json.JSONDecodeError as error:
            raise JSONDecodeError(error.msg, error.doc, error.pos) from None

    def iter_content(
        self, chunk_size: int | None = 1, decode_unicode: bool = False
    ) -> Iterator[Any]:
        whole = self.text if decode_unicode else self.content
        size = chunk_size or len(whole) or 1
        return (whole[start : start + size] for start in range(0, len(whole), size))

    def iter_lines(
        self, chunk_size: int = 512, decode_unicode: bool = False, delimiter: Any = None
    ) -> Iterator[Any]:
        whole = self.text if decode_unicode else self.content
        return iter(whole.split(delimiter) if delimiter else whole.splitlines())

    def raise_for_status(self) -> None:
        if not self.ok:
            side = "Client" if self.status_code < 500 else "Server"
            message = f"{self.status_code} {side} Error: {self.reason} for url: {self.url}"
            raise HTTPError(message, response=self)
