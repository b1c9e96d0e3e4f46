"""Which of the user's replies answers a request. Exports carry this file, so it stands alone."""

import json
import re
from http import HTTPStatus

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    # The status, its phrase, the headers, the body, the seconds taken, and whether the user set it.
    type Reply = tuple[int, str, tuple[tuple[str, str], ...], bytes, float, bool]

_USUAL_SECONDS = 0.1


def choose(replies: "list[dict[str, Any]]", method: str, url: str) -> "Reply":
    chosen = next((it for it in replies if _matches(it, method, url)), None)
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


def _matches(reply: "dict[str, Any]", method: str, url: str) -> bool:
    """A pattern need not spell out the query, nor the slash that follows a bare host."""
    if (reply.get("method") or method).upper() != method:
        return False
    pattern = re.compile(".*".join(map(re.escape, reply["url"].split("*"))), re.DOTALL)
    path = url.partition("?")[0]
    return any(pattern.fullmatch(form) for form in (url, path, path.removesuffix("/")))
