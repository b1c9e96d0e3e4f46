"""Answers requests from the replies that were set, and sends nothing."""

import json
import time
from pathlib import Path
from typing import Any, NoReturn

from _reply_rules import choose  # type: ignore[import-not-found]

REPLIES = json.loads(Path(__file__).with_name("replies.json").read_bytes())


def ask(method: str, url: str, timeout: float | None) -> Any:
    reply = choose(REPLIES, method, url)
    time.sleep(reply[4] if timeout is None else min(reply[4], timeout))
    return None if timeout is not None and timeout < reply[4] else reply


def refuse(what: str, advice: str) -> NoReturn:
    raise NotImplementedError(f"The stand-in has no {what}. {advice}")


def note_unanswered(url: str) -> None:
    """Nothing depends on it here."""


def Unanswered(url: str) -> dict[str, Any]:  # noqa: N802
    return {}
