"""For a test written as a set-up, some workers and an invariant, rather than as a script."""

from __future__ import annotations

import re
import threading

import _photofinish

from _calls import call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from types import CodeType
    from typing import Any

__all__ = ["explore"]

_LONGEST_VALUE = 80


class Passed:
    """What `explore` returns. A broken invariant raises instead, so that no script can miss it."""

    property_holds = True

    def assert_holds(self) -> None:
        """For tests written for frontrun, which check the result themselves."""


def explore[State](
    *,
    setup: Callable[[], State],
    workers: Iterable[Callable[[State], object]] | Callable[[State], object],
    invariant: Callable[[State], object],
    count: int | None = None,
) -> Passed:
    """Run each worker on `setup()` in a thread of its own, then require `invariant` of the state.

    The search does the exploring, by running the whole script again for each schedule.
    """
    if callable(workers) != (count is not None):
        raise TypeError("give either a list of workers, or one worker and a count of threads")
    functions = [workers] * (count or 0) if callable(workers) else call(list, (workers,))
    if not functions:
        raise ValueError("explore() needs at least one worker")
    for function in (setup, *functions, invariant):
        if not callable(function):
            raise TypeError(f"explore() needs functions, but was given {function!r}")
    state: State = call(setup)
    threads = [threading.Thread(target=worker, args=(state,)) for worker in functions]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    if not call(bool, (call(invariant, (state,)),)):
        raise AssertionError(_describe(invariant, state))
    return Passed()


def _describe(invariant: object, state: object) -> str:
    code: CodeType | None = getattr(invariant, "__code__", None)
    if code is None or _photofinish.source(code.co_filename) is None or not code.co_argcount:
        return f"the invariant is false for {_shown(state)}"
    source = _photofinish.unobserved(_source, code)
    name = code.co_varnames[1 if hasattr(invariant, "__self__") and code.co_argcount > 1 else 0]
    paths = re.findall(rf"(?<![\w.]){name}\b(?:\.\w+|\[(?:-?\d+|'[^']*'|\"[^\"]*\")\])*", source)
    values = dict(_follow(path, name, state) for path in paths) or {name: state}
    found = ", ".join(f"{path} is {_shown(value)}" for path, value in values.items())
    return f"the invariant `{source}` is false: {found}"


def _source(code: CodeType) -> str:
    """The body of a function on one line, without `return` if that is all there is."""
    import ast

    script = _photofinish.source(code.co_filename) or ""
    # Several lambdas may begin on one line, so the places of the code decide.
    places = {(line, column) for line, _, column, _ in code.co_positions()}

    def likeness(function: ast.AST) -> int:
        nodes = [node for node in ast.walk(function) if isinstance(node, ast.expr)]
        return sum((node.lineno, node.col_offset) in places for node in nodes)

    functions = [
        node
        for node in ast.walk(ast.parse(script))
        if isinstance(node, (ast.Lambda, ast.FunctionDef))
        and getattr(node, "name", "<lambda>") == code.co_name
        and node.lineno >= code.co_firstlineno
    ]
    if not functions:
        return code.co_name
    function = max(functions, key=likeness)
    parts: list[Any]
    if isinstance(function, ast.Lambda):
        parts = [function.body]
    else:
        parts = function.body[ast.get_docstring(function, clean=False) is not None :]
        if len(parts) == 1 and isinstance(parts[0], ast.Return) and parts[0].value:
            parts = [parts[0].value]
    texts = (ast.get_source_segment(script, part) or "" for part in parts)
    return "; ".join(re.sub(r"\s*\n\s*", " ", text) for text in texts)


def _follow(path: str, name: str, state: object) -> tuple[str, object]:
    """As much of `path` as leads to data, and that data."""
    reached, value = name, state
    for part in re.findall(r"\.\w+|\[[^]]*\]", path[len(name) :]):
        try:
            if part[0] == ".":
                following = getattr(value, part[1:])
            else:
                following = value[part[2:-2] if part[1] in "'\"" else int(part[1:-1])]  # type: ignore[index]
        except Exception:
            break
        if callable(following):
            break
        reached, value = reached + part, following
    return reached, value


def _shown(value: object) -> str:
    kind = type(value)
    if kind.__repr__ is object.__repr__ and hasattr(value, "__dict__"):
        fields = ", ".join(f"{name}={field!r}" for name, field in vars(value).items())
        text = f"{kind.__name__}({fields})"
    else:
        text = repr(value)
    return text if len(text) <= _LONGEST_VALUE else text[: _LONGEST_VALUE - 1] + "…"
