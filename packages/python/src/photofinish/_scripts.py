"""A script, as its text or as a file, made ready for the command."""

import os
import re
import textwrap
from pathlib import Path

from . import _command


def read(source: str | os.PathLike[str]) -> tuple[str, str, bytes]:
    """What to call it on the command line, its text, and the command's standard input."""
    if isinstance(source, str):
        if re.fullmatch(r"[\w ./\\~-]+\.py", source):
            raise ValueError(f"A str is the script's text. For a file, pass Path({source!r}).")
        file, text = "-", textwrap.dedent(source)
        given = _command.encode(text)
    else:
        file, text = os.fspath(source), Path(source).read_bytes().decode(errors="replace")
        file, given = os.path.join(".", file) if file.startswith("-") else file, b""
    # An empty script is safe, so a test of one could never fail.
    if not text.strip():
        raise ValueError("The script is empty.")
    return file, text, given
