"""The server behind the HTTP stand-ins. It gives the replies that were set, and sends nothing."""

import json
import re
from http import HTTPStatus

import _photofinish
from _photofinish import unobserved

from _boot import supplies

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

    # The status, its phrase, the headers, the body, the seconds taken, and whether the user set it.
    type Reply = tuple[int, str, tuple[tuple[str, str], ...], bytes, float, bool]

_USUAL_SECONDS = 0.1
_NOT_SENT = (
    "No request is sent. One with no reply set is answered 200, with the body {}, after 0.1 s. "
    "Give replies with --replies, or on the page."
)
_read: tuple[str, list[dict[str, Any]]] = "[]", []


def ask(method: str, url: str, timeout: float | None) -> Reply | None:
    """Wait for the reply. None if it would take longer than `timeout`."""
    reply = unobserved(_choose, method, url)
    seconds, is_set = reply[4:]
    _photofinish.assume("replies")
    if not is_set:
        _photofinish.remark(_NOT_SENT)
    is_late = timeout is not None and timeout < seconds
    _photofinish.sleep(timeout if timeout is not None and is_late else seconds)
    return None if is_late else reply


def _choose(method: str, url: str) -> Reply:
    global _read
    text = _photofinish.given_replies() or "[]"
    if _read[0] != text:
        _read = text, json.loads(text)
    chosen = next((it for it in _read[1] if _matches(it, method, url)), None)
    given = {name: value for name, value in (chosen or {}).items() if value is not None}
    if "text" in given:
        body, kind = given["text"].encode(), "text/plain; charset=utf-8"
    else:
        body, kind = json.dumps(given.get("json", {})).encode(), "application/json"
    usual = {"Content-Type": kind, "Content-Length": str(len(body))}
    own = given.get("headers", {})
    headers = {name: it for name, it in usual.items() if name.lower() not in map(str.lower, own)}
    status = given.get("status", 200)
    phrase = HTTPStatus(status).phrase if status in HTTPStatus else ""
    body = b"" if method == "HEAD" or status in (204, 304) else body
    seconds = given.get("seconds", _USUAL_SECONDS)
    return status, phrase, (*headers.items(), *own.items()), body, seconds, chosen is not None


def _matches(reply: dict[str, Any], method: str, url: str) -> bool:
    """A pattern need not spell out the query, nor the slash that follows a bare host."""
    if (reply.get("method") or method).upper() != method:
        return False
    pattern = re.compile(".*".join(map(re.escape, reply["url"].split("*"))), re.DOTALL)
    path = url.partition("?")[0]
    return any(pattern.fullmatch(form) for form in (url, path, path.removesuffix("/")))


def note_unanswered(url: str) -> None:
    """The script reads a body that the user did not set."""
    if not _photofinish.importing():
        supplies.unanswered_requests.append(url)


class Unanswered(dict):  # type: ignore[type-arg]
    """The JSON of a reply that was not set. A real server's would have had the key."""

    __slots__ = ("url",)

    def __init__(self, url: str = "") -> None:
        self.url = url

    def __missing__(self, key: object) -> NoReturn:
        _photofinish.unsupported(
            f"The script wants {key!r} from the reply from {self.url}, and no reply is set for "
            f"that. {supplies.give_reply(self.url, key if isinstance(key, str) else None)}"
        )
