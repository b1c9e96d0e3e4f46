"""The server behind the HTTP stand-ins. It gives the replies that were set, and sends nothing."""

import json

import _photofinish
from _photofinish import unobserved

import _reply_rules
from _boot import supplies
from _boot.refusals import refuse as refuse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

    from _reply_rules import Reply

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
    return _reply_rules.choose(_read[1], method, url)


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
