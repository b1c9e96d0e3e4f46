"""The MkDocs plugin: a `photofinish` fence."""

import html
import re
import secrets
from collections import Counter
from dataclasses import dataclass
from html.parser import HTMLParser
from pathlib import Path

from markdown import Extension, Markdown
from markdown.postprocessors import Postprocessor
from markdown.preprocessors import Preprocessor
from mkdocs.config import base, config_options
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin
from mkdocs.structure.pages import Page

from . import _docs
from ._command import CommandError

_OWN_SITE = "assets/photofinish"
# What begins a list item, a definition or a footnote.
_MARKER = r"(?:[-*+:]|\d+[.)]|\[\^[^\]]*\]:)[ \t]"
_OPENING = re.compile(
    rf"(?P<margin>(?:[ \t>]|{_MARKER})*)(?P<fence>`{{3,}}(?=[^`]*$)|~{{3,}})\s*(?P<info>.*)"
)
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

    def __init__(self, unchecked: Counter[str]) -> None:
        super().__init__()
        self.fences: dict[str, _Fence] = {}
        self._unchecked = unchecked

    def run(self, lines: list[str]) -> list[str]:
        self._unchecked.update(_docs.openings("\n".join(lines)))
        return self._swap(lines)

    def _swap(self, lines: list[str]) -> list[str]:
        swapped: list[str] = []
        at = 0
        while at < len(lines):
            opening = _OPENING.fullmatch(lines[at].rstrip())
            end = opening and _closing(lines, at, opening)
            ours = opening and _OURS.fullmatch(opening["info"])
            following = (end or at) + 1
            if opening and ours:
                before = opening["margin"]
                margin = _margin(lines[following - 1]) if _has_marker(before) else before
                body = [_inside(line, margin) for line in lines[at + 1 : following]]
                word = f"photofinish{secrets.token_hex(12)}"
                script = "\n".join(body[:-1])
                written = "\n".join([lines[at].removeprefix(before), *body])
                self.fences[word] = _Fence(ours["settings"] or "", script, written, bool(end))
                # A second blank line would end a footnote.
                if swapped and not _has_marker(before) and not _is_blank(swapped[-1]):
                    swapped.append(margin.rstrip())
                swapped.append(before + word)
                if following < len(lines) and not _is_blank(lines[following]):
                    swapped.append(margin.rstrip())
            else:
                swapped += lines[at:following]
            at = following
        return swapped


def _closing(lines: list[str], start: int, opening: re.Match[str]) -> int | None:
    fence, margin = opening["fence"], opening["margin"]
    # A marker does not tell how far in the lines after it are.
    slack = r"[ \t>]*" if _has_marker(margin) else " {0,3}"
    closing = re.compile(rf"{slack}{fence}{fence[0]}*\s*")
    later = range(start + 1, len(lines))
    return next((at for at in later if closing.fullmatch(_inside(lines[at], margin))), None)


def _margin(line: str) -> str:
    return line.removesuffix(line.lstrip(" \t>"))


def _is_blank(line: str) -> bool:
    return _margin(line) == line


def _has_marker(before: str) -> bool:
    return _margin(before) != before


def _inside(line: str, margin: str) -> str:
    """The line without the indentation and quotation marks that the whole fence has."""
    return line.removeprefix(margin if line.startswith(margin) else margin.rstrip())


class _Quoted(HTMLParser):
    """The text of a page's code blocks and comments, where a fence is shown and not meant."""

    def __init__(self, page: str) -> None:
        super().__init__()
        self.text = ""
        self._open: Counter[str] = Counter()
        self.feed(page)

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._open[tag] += 1

    def handle_endtag(self, tag: str) -> None:
        self._open[tag] = max(self._open[tag] - 1, 0)
        if tag == "pre":
            self.text += "\n"

    def handle_data(self, data: str) -> None:
        if self._open["pre"] and not self._open["photofinish-race"]:
            self.text += data

    def handle_comment(self, data: str) -> None:
        self.text += f"{data}\n"


class _Embedder(Postprocessor):
    """Swaps each word for its embed."""

    def __init__(self, fences: dict[str, _Fence], page: "_Extension") -> None:
        super().__init__()
        self._fences = fences
        self._page = page

    def run(self, text: str) -> str:
        quoted = _Quoted(text).text if self._fences else ""
        for number, (word, fence) in enumerate(self._fences.items(), 1):
            if word in quoted:
                text = text.replace(word, html.escape(fence.written, quote=False))
            elif word in text:
                embed = _check(fence, number, self._page.folder).html
                self._page.unchecked.subtract(_docs.openings(fence.written))
                # A footnote's last paragraph goes on, with the link back.
                text = text.replace(f"<p>{word}</p>", word).replace(f"<p>{word}", f"{word}<p>")
                text = text.replace(word, embed)
        return text


def _check(fence: _Fence, number: int, folder: Path) -> _docs.Embed:
    try:
        if not fence.is_closed:
            raise CommandError("The fence is never closed.")
        return _docs.embed(fence.script, fence.settings, folder)
    except CommandError as error:
        # MkDocs names the page.
        raise PluginError(f"photofinish: race {number}: {error}") from error


class _Extension(Extension):
    def __init__(self) -> None:
        super().__init__()
        # The first lines of the fences of the page in hand.
        self.unchecked: Counter[str] = Counter()
        self.folder = Path()

    def extendMarkdown(self, md: Markdown) -> None:  # noqa: N802
        finder = _Finder(self.unchecked)
        md.preprocessors.register(finder, "photofinish", _PRIORITY)
        md.postprocessors.register(_Embedder(finder.fences, self), "photofinish", 0)


class Config(base.Config):  # type: ignore[no-untyped-call]
    site = config_options.Type(str, default="")


class Plugin(BasePlugin[Config]):  # type: ignore[no-untyped-call]
    def on_config(self, config: MkDocsConfig) -> None:
        self._extension = _Extension()
        config.markdown_extensions.append(self._extension)  # type: ignore[arg-type]
        config.extra_javascript.append(_docs.script_address(self.config.site or _OWN_SITE))

    def on_page_markdown(
        self, markdown: str, /, *, page: Page, config: MkDocsConfig, **_: object
    ) -> None:
        # A page that a plugin made has no folder of its own.
        own = page.file.abs_src_path
        self._extension.folder = Path(own).parent if own else Path(config.docs_dir)
        self._extension.unchecked.clear()

    def on_page_content(self, page_html: str, /, **_: object) -> None:
        """Any extension can hide a fence from the finder, so each has to be accounted for."""
        unchecked = +self._extension.unchecked
        if unchecked:
            unchecked -= Counter(_docs.openings(_Quoted(page_html).text))
        if unchecked:
            raise PluginError(
                f'photofinish: The fence "{next(iter(unchecked))}" was not checked. Write it as '
                "```photofinish and then its settings, on a line of its own after a blank one."
            )

    def on_post_build(self, *, config: MkDocsConfig) -> None:
        try:
            if not self.config.site:
                _docs.copy_site(Path(config.site_dir, _OWN_SITE))
        except CommandError as error:
            raise PluginError(f"photofinish: {error}") from error
