"""What the Sphinx and MkDocs extensions share."""

import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from . import _command

# An earlier or later backtick on the line makes it inline code.
_OPENING = re.compile(
    r"^[^`\n]*?((?:```+|~~~+|:::+)[ \t{.]*photofinish(?![\w./-])[^`\n]*)$",
    re.IGNORECASE | re.MULTILINE,
)


@dataclass(frozen=True)
class Embed:
    html: str
    script: str
    text: str


@cache
def embed(source: str, settings: str) -> Embed:
    """Check a snippet. Raises `CommandError`, with the story, if the docs must not be built."""
    printed = _command.run("embed", "-", f"--fence={settings}", given=_command.encode(source))
    return Embed(**json.loads(printed))


def openings(text: str) -> list[str]:
    """Whatever looks meant to open a fence of ours, however it is spelt and wherever it is."""
    return [" ".join(opening.split()) for opening in _OPENING.findall(text)]


def copy_site(folder: Path) -> None:
    _command.run("site", "--", str(folder))


def script_address(site: str) -> str:
    return f"{site.rstrip('/')}/embed.js"
