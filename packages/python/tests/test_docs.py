"""Each extension, under the real tool."""

import json
import subprocess
import textwrap
from html.parser import HTMLParser

import pytest
from scripts import MARKED_UP, RACY, SAFE


class Page(HTMLParser):
    """The embeds of a page, each as its attributes with its `script`, `text` and `parents`."""

    def __init__(self, html):
        super().__init__()
        self.html, self.races, self.ids, self._open = html, [], [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.ids.append(dict(attributes).get("id"))
        if tag == "photofinish-race":
            self.races.append(dict(attributes, script="", text="", parents=[*self._open]))
        self._open.append(tag)

    def handle_endtag(self, tag):
        while tag in self._open and self._open.pop() != tag:
            pass

    def handle_data(self, data):
        if "photofinish-race" in self._open[:-1]:
            self.races[-1]["text" if self.races[-1]["script"] else "script"] += data


class Tool:
    def __init__(self, folder):
        self.folder = folder

    def race(self, script, settings):
        return f"````photofinish {settings}\n{script}````\n"

    def write(self, name, text):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(text)

    def run(self, *command):
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True)

    def page(self, *arguments, **options):
        ran = self.build(*arguments, **options)
        assert ran.returncode == 0, ran.stderr
        return Page((self.folder / "out/index.html").read_text())


class Sphinx(Tool):
    def race(self, script, settings):
        words = (word.partition("=") for word in settings.split())
        options = "".join(f":{name}: {value}\n" for name, _, value in words)
        return ".. photofinish::\n" + textwrap.indent(f"{options}\n{script}", "   ")

    def build(self, text, site="", flags=()):
        self.write(
            "src/conf.py", f"extensions = ['photofinish.sphinx']\nphotofinish_site = {site!r}"
        )
        self.write("src/index.rst", f"Title\n=====\n\n{text}")
        return self.run("sphinx-build", *flags, "src", "out")


class MyST(Tool):
    def race(self, script, settings):
        return f"````{{photofinish}}\n:{settings.replace('=', ': ')}\n\n{script}````\n"

    def build(self, text):
        config = "extensions = ['photofinish.sphinx', 'myst_parser']\nphotofinish_site = '/play'\n"
        self.write("src/conf.py", config + "myst_enable_extensions = ['colon_fence', 'deflist']")
        self.write("src/index.md", f"# Title\n\n{text}")
        return self.run("sphinx-build", "--fresh-env", "src", "out")


class MkDocs(Tool):
    extensions = ("admonition", "def_list", "footnotes", "md_in_html", "toc")

    def build(self, text, site="/play"):
        plugins = [{"photofinish": {"site": site}}]
        config = {"site_name": "x", "plugins": plugins, "markdown_extensions": self.extensions}
        self.write("mkdocs.yml", json.dumps(config))
        self.write("docs/index.md", f"# Title\n\n{text}")
        return self.run("mkdocs", "build", "--site-dir", "out")


class PyMdown(MkDocs):
    extensions = (
        *MkDocs.extensions,
        *(f"pymdownx.{name}" for name in ["blocks.tab", "details", "snippets", "superfences"]),
        {"pymdownx.tabbed": {"alternate_style": True}},
    )


class MdBook(Tool):
    def build(self, text, site="", output="html"):
        config = f"[output.{output}]\n[preprocessor.photofinish]\ncommand = 'photofinish mdbook'\n"
        self.write("book.toml", config + (f"site = '{site}'" if site else ""))
        self.write("src/SUMMARY.md", "- [Title](index.md)")
        self.write("src/index.md", f"# Title\n\n{text}")
        return self.run("mdbook", "build", "--dest-dir", "out")


@pytest.fixture(params=[Sphinx, MkDocs, MdBook])
def tool(request, tmp_path):
    return request.param(tmp_path)


def test_a_race_is_embedded_with_its_report_and_text_stays_text(tool):
    first = tool.race("\n" + RACY, "expect=fails view=lines readonly theme=dark seed=3")
    page = tool.page(f"{first}\n{tool.race(MARKED_UP, '')}", site="/play/")
    racy, marked_up = page.races
    assert (racy["script"], racy["view"], racy["theme"]) == (RACY, "lines", "dark")
    assert "readonly" in racy
    report = json.loads(racy["report"])
    [finding] = report["findings"]
    assert (report["seed"], finding["failure"]["span"]["line"]) == (3, len(RACY.splitlines()))
    for words in [finding["summary"], finding["advice"], "counter = seen + 1"]:
        assert words in racy["text"]
    assert racy["text"].count("Lost update") == 1

    assert marked_up["script"] == MARKED_UP
    assert "<img src=x" in json.loads(marked_up["report"])["findings"][0]["message"]
    assert "<img src=x" in marked_up["text"]
    assert "injected" not in page.ids

    assert '"/play/embed.js"' in page.html
    assert not list(tool.folder.rglob("engine.wasm"))


def test_a_race_has_its_world_and_is_checked_again_when_that_changes(tool):
    module = f"{'docs' if isinstance(tool, MkDocs) else 'src'}/tally.py"
    race = tool.race("import tally\n", "expect=fails path=. input=it,s output=ordered")
    race = race if isinstance(tool, Sphinx) else race.replace("it,s", '"it,s"')
    tool.write(module, RACY)
    [embedded] = tool.page(race, site="/play").races
    world = {"files": {"tally.py": RACY}, "input": "it,s\n", "output": "ordered"}
    assert json.loads(embedded["world"]) == world

    tool.write(module, SAFE)
    assert "The verdict is safe" in tool.build(race, site="/play").stderr


def test_each_kind_of_fault_fails_the_build(tool):
    faults = [
        (RACY, "expect=safe", ["The verdict is fails, but safe was expected.", "Lost update"]),
        (SAFE, "expect=fails", ["The verdict is safe, but fails was expected."]),
        ("if x\n", "", ["The script cannot be run.", "line 1"]),
        (SAFE, "expects=safe", ['"expects=safe" is not a setting']),
        (SAFE, "expect=fine", ["'fine'", "deadlock"]),
        ("", "expect=safe", ["The script is empty."]),
    ]
    # MkDocs stops at the first.
    for batch in [[fault] for fault in faults] if isinstance(tool, MkDocs) else [faults]:
        ran = tool.build("\n".join(tool.race(script, settings) for script, settings, _ in batch))
        assert ran.returncode != 0
        assert "Traceback" not in ran.stderr + ran.stdout
        for words in ["index.", *(words for _, _, said in batch for words in said)]:
            assert words in ran.stderr


@pytest.mark.parametrize(
    ("kind", "opening", "margin", "parent"),
    [(MdBook, "> 1. Item\n>\n", ">    ", "li"), (MkDocs, "> !!! note\n", ">     ", "blockquote")],
)
def test_fences_nest_and_a_quoted_one_is_left_alone(tmp_path, kind, opening, margin, parent):
    tool = kind(tmp_path)
    nested = textwrap.indent(tool.race(RACY, "expect=fails") + "*After*\n", margin, lambda _: True)
    quoted = "```photofinish expect=safe\nif x <\n```\n"
    indented = textwrap.indent(quoted, "    ")
    page = tool.page(f"~~~\n{quoted}~~~\n\n{indented}\nText\n\n{opening}{nested}")
    [race] = page.races
    assert race["script"] == RACY
    assert parent in race["parents"]
    assert page.html.count("```photofinish expect=safe\nif x &lt;\n```") == 2
    assert page.html.index("<em>After</em>") < page.html.index("</blockquote>")


# What comes before a fence, the margin of its other lines, and what comes after it.
PLACES = {
    "list": ("- Item\n\n    ", "    ", ""),
    "list marker": ("1. ", "   ", ""),
    "quotation": ("> ", "> ", ""),
    "footnote": ("Text[^a]\n\n[^a]: Note\n\n    ", "    ", ""),
    "footnote's middle": ("Text[^a]\n\n[^a]: Note\n\n    ", "    ", "\n    *More*\n"),
    "footnote marker": ("Text[^a]\n\n[^a]: ", "    ", ""),
    "definition": ("Term\n:   Meaning\n\n    ", "    ", ""),
    "definition marker": ("Term\n:   ", "    ", ""),
    "HTML": ("<details markdown>\n\n", "", "\n</details>\n"),
}
OWN_PLACES = {
    MkDocs: {"admonition": ("!!! note\n    ", "    ", ""), "raw": ("<div>\n", "", "</div>\n")},
    PyMdown: {
        "tab": ('=== "One"\n\n    ', "    ", ""),
        "block": ("/// tab | One\n", "", "///\n"),
        "details": ("??? note\n\n    ", "    ", ""),
    },
    MdBook: {"admonition": ("> [!NOTE]\n> ", "> ", "")},
    MyST: {"admonition": (":::{note}\n", "", ":::\n")},
}


@pytest.mark.parametrize(
    ("kind", "place"),
    [
        pytest.param(kind, place, id=f"{kind.__name__} {name}")
        for kind, own in OWN_PLACES.items()
        for name, place in (PLACES | own).items()
        # MyST takes a different margin off each line there.
        if (kind, name) != (MyST, "footnote marker")
    ],
)
def test_a_fence_is_checked_wherever_it_is(tmp_path, kind, place):
    tool = kind(tmp_path)
    before, margin, after = place
    fence = textwrap.indent(tool.race(RACY, "expect=fails"), margin, lambda _: True)
    [race] = tool.page(before + fence.removeprefix(margin) + after).races
    assert (race["script"], json.loads(race["report"])["verdict"]) == (RACY, "fails")
    assert "p" not in race["parents"]


@pytest.mark.parametrize("between", ["", "\n"])
def test_mkdocs_checks_fences_that_follow_each_other(tmp_path, between):
    tool = MkDocs(tmp_path)
    fences = textwrap.indent(between.join([tool.race("pass\n", "expect=safe")] * 2), "    ")
    assert len(tool.page(f"Text[^a]\n\n[^a]: Note\n\n{fences}").races) == 2


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        (PyMdown, '--8<-- "part.txt"\n'),
        (MdBook, "{{#include ../part.txt}}\n"),
        (MyST, "```{include} ../part.txt\n```\n"),
        (Sphinx, ".. include:: ../part.txt\n"),
    ],
)
def test_a_fence_in_an_included_file_is_checked(tmp_path, kind, text):
    tool = kind(tmp_path)
    tool.write("part.txt", tool.race(RACY, "expect=safe"))
    ran = tool.build(text)
    assert ran.returncode != 0
    assert "The verdict is fails" in ran.stderr


def test_mdbook_refuses_to_run_before_files_are_included(tmp_path):
    book = MdBook(tmp_path)
    book.page("Text")
    book.write("book.toml", (tmp_path / "book.toml").read_text() + "before = ['links']")
    ran = book.run("mdbook", "build")
    assert ran.returncode != 0
    assert "included files" in ran.stderr


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        *(
            (kind, text)
            for kind in [MkDocs, PyMdown, MdBook]
            for text in [
                "```{.photofinish expect=fails}\npass\n```",
                "```{photofinish}\npass\n```",
                "~~~Photofinish expect=fails\npass\n~~~",
                "Text ```photofinish expect=fails\npass\n```",
                "<div>```photofinish expect=fails\npass\n```</div>",
            ]
        ),
        (MkDocs, "[^a]: One\n\n    ```photofinish\n    pass\n    ```\n\n[^a]: Two"),
        (MdBook, "<details>\n```photofinish expect=fails\npass\n```\n</details>"),
        (MyST, "```photofinish expect=fails\npass\n```"),
        (MyST, ":::photofinish\npass\n:::"),
        (MyST, "<div>\n```{photofinish}\npass\n```\n</div>"),
        (MyST, "Text ```{photofinish}\n:expect: fails\npass\nText ```"),
        (MyST, "Text :::{photofinish}\n:expect: fails\npass"),
        (Sphinx, ".. photofinish:\n   :expect: fails\n\n   pass"),
        (Sphinx, "..photofinish::\n   :expect: fails\n\n   pass"),
        (Sphinx, "Text\n.. photofinish::\n   :expect: fails\n\n   pass"),
        (Sphinx, ".. photofinish::\n   :expect: fails\n   :expect: fails\n\n   pass"),
        (Sphinx, ".. photofinish::\n   :expect: fails\n   pass"),
    ],
)
def test_a_fence_that_is_not_checked_fails_the_build(tmp_path, kind, text):
    ran = kind(tmp_path).build(text + "\n")
    assert ran.returncode != 0
    assert "was not checked" in ran.stderr
    assert "index" in ran.stderr


@pytest.mark.parametrize("kind", [MkDocs, PyMdown, MdBook, MyST])
def test_a_fence_may_be_quoted_or_commented_out(tmp_path, kind):
    tool = kind(tmp_path)
    fence = tool.race("pass\n", "expect=fails")
    inline = "Write ` ```photofinish ` or `~~~photofinish` or `{photofinish}`."
    indented = textwrap.indent(fence, "    ")
    page = tool.page(f"{inline}\n\n{indented}\n`````md\n{fence}`````\n\n<!--\n{fence}-->\n")
    assert page.races == []


def test_myst_takes_each_spelling_of_an_option(tmp_path):
    spellings = {
        ":readonly:": True,
        ":readonly: true": True,
        ":readonly: False": False,
        "---\nreadonly: yes\nexpect: 'safe'\n---": True,
        "---\nreadonly: no\n---": False,
    }
    text = "".join(f"```{{photofinish}}\n{options}\npass\n```\n" for options in spellings)
    races = MyST(tmp_path).page(text).races
    assert ["readonly" in race for race in races] == [*spellings.values()]


@pytest.mark.parametrize("options", [":expect:fails", ":expect: fails\n:readonly", "---\nx\n---"])
def test_myst_options_that_cannot_be_read_fail_the_build(tmp_path, options):
    ran = MyST(tmp_path).build(f"```{{photofinish}}\n{options}\n\npass\n```\n")
    assert ran.returncode != 0
    assert "The options cannot be read" in ran.stderr


def test_mkdocs_refuses_a_fence_that_is_never_closed(tmp_path):
    ran = MkDocs(tmp_path).build(f"```photofinish expect=safe\n{SAFE}")
    assert ran.returncode != 0
    assert "never closed" in ran.stderr


def test_sphinx_rechecks_a_changed_file_and_fails_until_it_is_mended(tmp_path):
    sphinx = Sphinx(tmp_path)
    sphinx.write("src/script.py", SAFE)
    assert sphinx.build(".. photofinish:: script.py\n   :expect: safe\n").returncode == 0
    for script, status in [(RACY, 1), (None, 1), (SAFE, 0)]:
        if script:
            sphinx.write("src/script.py", script)
        ran = sphinx.run("sphinx-build", "--jobs", "2", "src", "out")
        assert (ran.returncode, "Lost update" in ran.stderr) == (status, status == 1)


def test_sphinx_reads_myst_and_writes_other_formats_as_text(tmp_path):
    sphinx = Sphinx(tmp_path)
    sphinx.write("src/conf.py", "extensions = ['photofinish.sphinx', 'myst_parser']")
    sphinx.write("src/index.md", f"# Title\n\n```{{photofinish}}\n:expect: fails\n\n{RACY}```\n")
    ran = sphinx.run("sphinx-build", "--fail-on-warning", "--builder", "text", "src", "out")
    assert ran.returncode == 0, ran.stderr
    text = (tmp_path / "out/index.txt").read_text()
    assert "import threading" in text
    assert "Lost update" in text


def test_mdbook_needs_no_playground_and_writes_other_formats_as_text(tmp_path):
    book = MdBook(tmp_path)
    ran = book.build(book.race(RACY, "expect=fails,readonly"))
    assert ran.returncode == 0
    assert "photofinish site src/photofinish" in ran.stderr
    page = Page((tmp_path / "out/index.html").read_text())
    assert "Lost update" in page.races[0]["text"]
    assert "embed.js" not in page.html

    assert book.build(book.race(RACY, "expect=fails"), output="markdown").returncode == 0
    assert f"```python\n{RACY}```\n```text\nLost update" in (tmp_path / "out/index.md").read_text()


def test_embed_prints_the_same_element_every_time(tmp_path):
    tool = Tool(tmp_path)
    tool.write("racy.py", RACY.replace("\n", "\r\n"))
    first, second = (tool.run("photofinish", "embed", "racy.py").stdout for _ in range(2))
    assert first == second
    assert Page(first).races[0]["script"] == RACY
    ran = tool.run("photofinish", "embed", "racy.py", "--expect", "safe")
    assert (ran.returncode, ran.stdout) == (1, "")
