"""Fails if the files of a crate use each other in a circle. Usage: circles.py CRATE_FOLDER..."""

import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

Module = tuple[str, ...]


def paths_in(code: str) -> Iterator[Module]:
    """Each path that the code spells out, with `a::{b, c}` as `a::b` and `a::c`."""
    stems: list[Module] = []
    path: Module = ()
    joined = False
    for token in re.findall(r"\w+|::|\S", code):
        if token == "::":
            joined = True
            continue
        if token.isidentifier():
            if not joined and path:
                yield path
            path = (*(path if joined else stems[-1] if stems else ()), token)
        else:
            if token == "{":
                stems.append(path if joined else ())
            elif token == "}":
                stems.pop()
            if path and not (joined and token == "{"):
                yield path
            path = ()
        joined = False


def used_by(module: Module, code: str, modules: set[Module]) -> set[Module]:
    code = code.partition("#[cfg(test)]")[0]
    code = re.sub(
        r'//[^\n]*|b?\'(?:\\.|[^\'\\])\'|r#".*?"#|"(?:\\.|[^"\\])*"', "", code, flags=re.S
    )
    used = set()
    for first, *rest in paths_in(code):
        starts = {"crate": (), "super": module[:-1], "self": module}
        target = starts.get(first, (*module, first))
        if not rest or target not in modules:
            continue
        for name in rest:
            inner = target[:-1] if name == "super" else (*target, name)
            if inner not in modules:
                break
            target = inner
        used.add(target)
    return used - {module}


def circle_in(crate: Path) -> list[Module]:
    files = {}
    for file in (crate / "src").rglob("*.rs"):
        parts = file.relative_to(crate / "src").with_suffix("").parts
        files[parts[:-1] if parts[-1] in ("lib", "mod") else parts] = file
    uses = {name: used_by(name, file.read_text(), set(files)) for name, file in files.items()}
    try:
        graphlib.TopologicalSorter(uses).prepare()
    except graphlib.CycleError as error:
        return list(reversed(error.args[1]))
    return []


def main() -> int:
    circles = {crate: circle_in(Path(crate)) for crate in sys.argv[1:]}
    for crate, circle in circles.items():
        if circle:
            print(f"{crate}:", " uses ".join("::".join(("crate", *name)) for name in circle))
    return int(any(circles.values()))


if __name__ == "__main__":
    sys.exit(main())
