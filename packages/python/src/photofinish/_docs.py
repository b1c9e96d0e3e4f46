"""What the Sphinx and MkDocs extensions share."""

import json
import re
from dataclasses import dataclass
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
    has_files: bool


_checked: dict[tuple[str, str, Path], Embed] = {}


def embed(source: str, settings: str, folder: Path) -> Embed:
    """Check a snippet, whose paths are relative to `folder`.

    Raises `CommandError`, with the story, if the docs must not be built.
    """
    key = source, settings, folder
    if key not in _checked or _checked[key].has_files:
        given = _command.encode(source)
        printed = _command.run("embed", "-", f"--fence={settings}", given=given, folder=folder)
        _checked[key] = Embed(**json.loads(printed))
    return _checked[key]


def openings(text: str) -> list[str]:
    """Whatever looks meant to open a fence of ours, however it is spelt and wherever it is."""
    return [" ".join(opening.split()) for opening in _OPENING.findall(text)]


def copy_site(folder: Path) -> None:
    _command.run("site", "--", str(folder))


def script_address(site: str) -> str:
    return f"{site.rstrip('/')}/embed.js"
