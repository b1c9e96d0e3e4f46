"""The Sphinx extension: a `photofinish` directive."""

import re
import shlex
from collections.abc import Callable, Iterator
from importlib import metadata
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective
from sphinx.util.typing import ExtensionMetadata

from . import _docs
from ._command import CommandError

_OWN_SITE = "photofinish"
_HTML = "photofinish_html"
_FAILED = "photofinish_failed"
# The start of a MyST directive's options, with or without the fence before them.
_MYST_OPTIONS = re.compile(r"(?:.*\{photofinish\}.*\n)?(?:\s*:\w|---+\n(?!---))")
# With a colon or a space too few or too many, docutils reads a comment or a paragraph.
_MISSPELT = re.compile(r"^\.\. *photofinish *:.*", re.IGNORECASE | re.MULTILINE)
# How docutils and MyST say that they dropped the directive. By now the quotes may be curly.
_DROPPED = re.compile(r"Error in .photofinish. directive|Directive .photofinish\W", re.IGNORECASE)
_logger = logging.getLogger(__name__)


class _AnyOption(dict[str, Callable[[str], str]]):
    """Leaves options to the command. Docutils would drop a misspelt directive and build on."""

    def __bool__(self) -> bool:
        return True

    def __missing__(self, name: str) -> Callable[[str], str]:
        return lambda value: _words(name, value) if value else name


def _words(name: str, value: str) -> str:
    """An option as a fence has it. Docutils allows no repeats, so some take several values."""
    if name in ("path", "file"):
        return " ".join(f"{name}={_quote(one)}" for one in shlex.split(value))
    return f"{name}={_quote(value) if name in ('input', 'args', 'replies') else value}"


def _quote(value: str) -> str:
    """`shlex.quote` would leave a comma bare, and that ends a setting."""
    return "'" + value.replace("'", "'\"'\"'") + "'"


class _Race(SphinxDirective):
    optional_arguments = 1
    final_argument_whitespace = True
    has_content = True
    option_spec = _AnyOption()

    def run(self) -> list[nodes.Node]:
        try:
            folder = Path(self.env.doc2path(self.env.docname)).parent
            embed = _docs.embed(self._script(), self._settings(), folder)
        except (CommandError, OSError, UnicodeError) as error:
            _fail(self.env, str(error), self.get_location())
            return []
        if embed.has_files:
            self.env.note_reread()
        race = nodes.container(
            "",
            nodes.literal_block(embed.script, embed.script, language="python"),
            nodes.literal_block(embed.text, embed.text, language="text"),
        )
        race[_HTML] = embed.html
        self.set_source_info(race)
        return [race]

    def _settings(self) -> str:
        # MyST drops every option if it cannot read one.
        if not self.options and _MYST_OPTIONS.match(self.block_text):
            raise CommandError("The options cannot be read. Write each as `:expect: fails` is.")
        settings = list(self.options.values())
        if self.arguments:
            home = Path(self.env.relfn2path(self.arguments[0])[1]).parent
            settings.insert(0, f"path={_quote(str(home))}")
        return " ".join(settings)

    def _script(self) -> str:
        if not self.arguments:
            return "\n".join(self.content)
        if self.content or "\n" in self.arguments[0]:
            raise CommandError("Give either a file, or a blank line and then the script.")
        relative, absolute = self.env.relfn2path(self.arguments[0])
        self.env.note_dependency(relative)
        return Path(absolute).read_text(self.config.source_encoding)


def _fail(env: BuildEnvironment, why: str, location: nodes.Node | str) -> None:
    _logger.error("photofinish: %s", why, location=location)
    # Sphinx carries this back from its parallel readers, and clears it on the next reading.
    env.metadata[env.docname][_FAILED] = True
    env.note_reread()


def _unchecked(node: nodes.Element) -> Iterator[nodes.Element]:
    """What was meant as a race, and was read as something else."""
    if isinstance(node, nodes.system_message):
        is_lost = bool(_DROPPED.search(node.astext()))
    elif isinstance(node, nodes.literal_block):
        is_lost = bool(re.match(r"[{.]*photofinish\b", node.get("language", ""), re.IGNORECASE))
    elif isinstance(node, nodes.comment):
        is_lost = bool(_MISSPELT.match(f".. {node.astext()}"))
    elif isinstance(node, nodes.raw):
        shown = re.sub(r"<!--.*?-->|<pre\b.*?</pre>", "", node.astext(), flags=re.DOTALL)
        is_lost = bool(_docs.openings(shown))
    elif isinstance(node, nodes.literal):
        # Backticks that cannot open a block there enclose inline code.
        is_lost = bool(re.match(r"\{photofinish\}\s+\S", node.astext()))
    else:
        text = "".join(child for child in node.children if isinstance(child, nodes.Text))
        is_lost = bool(_docs.openings(text) or _MISSPELT.search(text))
        is_lost |= bool(node.get("is_div")) and "photofinish" in node["classes"]
        for child in node.children:
            if isinstance(child, nodes.Element) and not is_lost:
                yield from _unchecked(child)
    if is_lost:
        yield node


def _refuse_unchecked(app: Sphinx, doctree: nodes.document) -> None:
    for node in _unchecked(doctree):
        why = (
            "This race was not checked, as it was not read as a directive. After a blank line, "
            "write `.. photofinish::`, or in MyST ```{photofinish}, and then each option once."
        )
        _fail(app.env, why, node)


def _is_for_browsers(app: Sphinx) -> bool:
    return app.builder.format == "html" and not getattr(app.builder, "embedded", False)


def _add_site(app: Sphinx) -> None:
    if not _is_for_browsers(app):
        return
    site: str = app.config.photofinish_site
    if not site:
        _docs.copy_site(Path(app.outdir, "_static", _OWN_SITE))
    app.add_js_file(_docs.script_address(site or _OWN_SITE), loading_method="defer")


def _fail_if_any_failed(app: Sphinx, env: BuildEnvironment) -> None:
    if any(fields.get(_FAILED) for fields in env.metadata.values()):
        app.statuscode = 1


def _use_embeds(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    for race in list(doctree.findall(nodes.container)):
        html = race.attributes.pop(_HTML, None)
        if html and _is_for_browsers(app):
            race[:] = [nodes.raw("", html, format="html")]


def setup(app: Sphinx) -> ExtensionMetadata:
    version = metadata.version("photofinish")
    app.add_config_value("photofinish_site", "", "html", str)
    # Another version may give another verdict, so an upgrade has every page read again.
    app.add_config_value("photofinish_version", version, "env", str)
    app.add_directive("photofinish", _Race)
    app.connect("builder-inited", _add_site)
    app.connect("doctree-read", _refuse_unchecked)
    app.connect("env-updated", _fail_if_any_failed)
    app.connect("doctree-resolved", _use_embeds)
    return {"version": version, "parallel_read_safe": True, "parallel_write_safe": True}
