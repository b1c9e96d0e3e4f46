"""Keeps CPython's outcomes on disk, so that a second campaign costs only the engine's time."""

import ast
import functools
import hashlib
import json
import os
import sys
from pathlib import Path

from oracle import atomicity, enumerator

PLAIN = ["baton", "enumerator", "pauses"]
WALKED = [*PLAIN, "walker", "walking"]
MODULES = {"plain": PLAIN, "walked": WALKED, "halfway": [*WALKED, "halfway"]}


def outcomes(directory, source, cap, form):
    if directory is None:
        return enumerator.outcomes(source, cap, form)
    key = hashlib.sha256(repr((method(form), cap, source)).encode()).hexdigest()
    path = Path(directory, key[:2], key[2:32])
    if path.exists():
        outputs, complete, runs = json.loads(path.read_text())
        return enumerator.Outcomes(frozenset(outputs), complete, runs)
    found = enumerator.outcomes(source, cap, form)
    path.parent.mkdir(parents=True, exist_ok=True)
    # An interrupted campaign must not leave half an entry.
    draft = path.with_suffix(f".{os.getpid()}")
    draft.write_text(json.dumps([sorted(found.outputs), found.complete, found.runs]))
    draft.replace(path)
    return found


@functools.cache
def method(form):
    """All but the program that an entry depends on: the interpreter, and the enumerator's code."""
    paths = [Path(__file__).with_name(f"{name}.py") for name in MODULES[form]]
    code = [ast.dump(ast.parse(path.read_text(), optimize=2)) for path in paths]
    return hashlib.sha256(
        repr((sys.version, code, form != "plain" and atomicity.WALKS)).encode()
    ).digest()
