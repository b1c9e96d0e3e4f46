"""What the Sphinx and MkDocs extensions share."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from . import _command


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


def copy_site(folder: Path) -> None:
    _command.run("site", "--", str(folder))


def script_address(site: str) -> str:
    return f"{site.rstrip('/')}/embed.js"
