"""The MkDocs plugin: a `photofinish` fence."""

import html
import re
import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from markdown import Extension, Markdown
from markdown.postprocessors import Postprocessor
from markdown.preprocessors import Preprocessor
from mkdocs.config import base, config_options
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin

from . import _docs
from ._command import CommandError

_OWN_SITE = "assets/photofinish"
_OPENING = re.compile(r"(?P<margin>[ \t>]*)(?P<fence>`{3,}(?=[^`]*$)|~{3,})\s*(?P<info>.*)")
_OURS = re.compile(r"photofinish(?:[\s,](?P<settings>.*))?")
# After pymdownx.snippets (32) has included files, and before any other reader of fences (31).
_PRIORITY = 31.5


@dataclass(frozen=True)
class _Fence:
    settings: str
    script: str
    written: str
    is_closed: bool


class _Finder(Preprocessor):
    """Swaps each fence for a word that Markdown leaves alone."""

    def __init__(self) -> None:
        super().__init__()
        self.fences: dict[str, _Fence] = {}

    def run(self, lines: list[str]) -> list[str]:
        return list(self._swap(lines))

    def _swap(self, lines: list[str]) -> Iterator[str]:
        at = 0
        while at < len(lines):
            opening = _OPENING.fullmatch(lines[at].rstrip())
            end = opening and _closing(lines, at, opening)
            ours = opening and _OURS.fullmatch(opening["info"])
            following = (end or at) + 1
            if opening and ours:
                margin = opening["margin"]
                body = [_inside(line, margin) for line in lines[at:following]]
                word = f"photofinish{secrets.token_hex(12)}"
                script, written = "\n".join(body[1:-1]), "\n".join(body)
                self.fences[word] = _Fence(ours["settings"] or "", script, written, bool(end))
                yield from [margin.rstrip(), margin + word, margin.rstrip()]
            else:
                yield from lines[at:following]
            at = following


def _closing(lines: list[str], start: int, opening: re.Match[str]) -> int | None:
    fence, margin = opening["fence"], opening["margin"]
    closing = re.compile(rf" {{0,3}}{fence}{fence[0]}*\s*")
    later = range(start + 1, len(lines))
    return next((at for at in later if closing.fullmatch(_inside(lines[at], margin))), None)


def _inside(line: str, margin: str) -> str:
    """The line without the indentation and quotation marks that the whole fence has."""
    return line.removeprefix(margin if line.startswith(margin) else margin.rstrip())


class _Embedder(Postprocessor):
    """Swaps each word for its embed."""

    def __init__(self, fences: dict[str, _Fence]) -> None:
        super().__init__()
        self._fences = fences

    def run(self, text: str) -> str:
        for number, (word, fence) in enumerate(self._fences.items(), 1):
            if f"<p>{word}</p>" in text:
                text = text.replace(f"<p>{word}</p>", _check(fence, number).html)
            else:
                # It was only quoted, in indented code or raw HTML.
                text = text.replace(word, html.escape(fence.written))
        return text


def _check(fence: _Fence, number: int) -> _docs.Embed:
    try:
        if not fence.is_closed:
            raise CommandError("The fence is never closed.")
        return _docs.embed(fence.script, fence.settings)
    except CommandError as error:
        # MkDocs names the page.
        raise PluginError(f"photofinish: race {number}: {error}") from error


class _Extension(Extension):
    def extendMarkdown(self, md: Markdown) -> None:  # noqa: N802
        finder = _Finder()
        md.preprocessors.register(finder, "photofinish", _PRIORITY)
        md.postprocessors.register(_Embedder(finder.fences), "photofinish", 0)


class Config(base.Config):  # type: ignore[no-untyped-call]
    site = config_options.Type(str, default="")


class Plugin(BasePlugin[Config]):  # type: ignore[no-untyped-call]
    def on_config(self, config: MkDocsConfig) -> None:
        config.markdown_extensions.append(_Extension())  # type: ignore[arg-type]
        config.extra_javascript.append(_docs.script_address(self.config.site or _OWN_SITE))

    def on_post_build(self, *, config: MkDocsConfig) -> None:
        try:
            if not self.config.site:
                _docs.copy_site(Path(config.site_dir, _OWN_SITE))
        except CommandError as error:
            raise PluginError(f"photofinish: {error}") from error
