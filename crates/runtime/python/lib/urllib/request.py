"""A stand-in for `urllib.request`, which sends nothing. This module is instrumented."""

from io import BytesIO
from urllib.error import HTTPError, URLError
from urllib.parse import quote, unquote, urlparse

import _replies
from _boot.refusals import refuse, refusing

from .response import addinfourl

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from _reply_rules import Reply

__all__ = [
    "HTTPError",
    "Request",
    "URLError",
    "build_opener",
    "install_opener",
    "quote",
    "unquote",
    "urlopen",
    "urlparse",
    "urlretrieve",
]

build_opener = refusing("urllib.request.build_opener", "Call urlopen().")
install_opener = refusing("urllib.request.install_opener", "Call urlopen().")


class Request:
    def __init__(
        self,
        url: str,
        data: object = None,
        headers: dict[str, str] | None = None,
        origin_req_host: str | None = None,
        unverifiable: bool = False,
        method: str | None = None,
    ) -> None:
        self.full_url = url.strip()
        scheme, mark, rest = self.full_url.partition(":")
        if not mark or "/" in scheme:
            raise ValueError(f"unknown url type: {self.full_url!r}")
        self.type, self.host = scheme.lower(), rest.removeprefix("//").partition("/")[0]
        self.data = data
        self.headers = {name.capitalize(): value for name, value in (headers or {}).items()}
        self.method = method

    def get_method(self) -> str:
        return self.method or ("GET" if self.data is None else "POST")

    def get_full_url(self) -> str:
        return self.full_url

    def add_header(self, key: str, val: str) -> None:
        self.headers[key.capitalize()] = val

    def has_header(self, header_name: str) -> bool:
        return header_name in self.headers

    def get_header(self, header_name: str, default: str | None = None) -> str | None:
        return self.headers.get(header_name, default)

    def header_items(self) -> list[tuple[str, str]]:
        return list(self.headers.items())


class HTTPMessage:
    def __init__(self, headers: tuple[tuple[str, str], ...]) -> None:
        self._headers = headers

    def get(self, name: str, failobj: str | None = None) -> str | None:
        for key, value in self._headers:
            if key.lower() == name.lower():
                return value
        return failobj

    __getitem__ = get

    def __contains__(self, name: str) -> bool:
        return self.get(name) is not None

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys())

    def __len__(self) -> int:
        return len(self._headers)

    def __str__(self) -> str:
        return "".join([f"{name}: {value}\n" for name, value in self._headers]) + "\n"

    def keys(self) -> list[str]:
        return [name for name, _ in self._headers]

    def items(self) -> list[tuple[str, str]]:
        return list(self._headers)

    def get_content_type(self) -> str:
        return (self.get("Content-Type") or "text/plain").partition(";")[0].strip().lower()

    def get_content_charset(self, failobj: str | None = None) -> str | None:
        return (self.get("Content-Type") or "").partition("charset=")[2].lower() or failobj


class HTTPResponse(addinfourl):
    def __init__(self, url: str, reply: Reply) -> None:
        status, self.reason, headers, body, _, self._is_set = reply
        addinfourl.__init__(self, BytesIO(body), HTTPMessage(headers), url, status)
        self.msg, self.length = self.reason, len(body)

    def _body(self) -> Any:
        if not self._is_set:
            _replies.note_unanswered(self.url)
        return self.fp

    def getheader(self, name: str, default: str | None = None) -> Any:
        return self.headers.get(name, default)

    def getheaders(self) -> Any:
        return self.headers.items()


def urlopen(
    url: str | Request, data: object = None, timeout: float | None = None, *, context: object = None
) -> HTTPResponse:
    request = Request(url) if isinstance(url, str) else url
    if data is not None:
        request.data = data
    if request.type in ("data", "file", "ftp"):
        refuse(f"urlopen() of a {request.type}: address", "Only http and https have replies.")
    if request.type not in ("http", "https"):
        raise URLError(f"unknown url type: {request.type}")
    if not request.host:
        raise URLError("no host given")
    address = request.full_url
    reply = _replies.ask(request.get_method(), address, timeout)
    if reply is None:
        raise TimeoutError("timed out")
    response = HTTPResponse(address, reply)
    if not 200 <= reply[0] < 300:
        raise HTTPError(address, reply[0], response.reason, response.headers, response.fp)
    return response


def urlretrieve(
    url: str,
    filename: str | None = None,
    reporthook: Callable[[int, int, int], object] | None = None,
    data: object = None,
) -> tuple[str, HTTPMessage]:
    if filename is None:
        refuse("urlretrieve() with no file name", "Pass one.")
    response, block = urlopen(url, data), 8192
    with open(filename, "wb") as file:
        count = 0
        while True:
            if reporthook:
                reporthook(count, block, response.length)
            piece = response.fp.read(block)
            if not piece:
                return filename, response.headers
            file.write(piece)
            count += 1
