"""Cuts a test module down to what one function needs.

A name is *needed* if the function uses it, or a kept part does. A part is *kept* if it binds a
needed name, or acts on one while the module is imported. A variable of an enclosing function has no
such part, so it is *carried*: it becomes a global, with a copy of the value that it has now.

Invariant: what is kept stays on its own line and column, so a story points into the real file.

    import pytest                 |
    from pool import Pool         |  from pool import Pool
    def test_take(size):          |  if [(size := 2)]:
        def scenario():           |      def scenario():
            Pool(size).take()     |          Pool(size).take()
        check(scenario)           |
"""

import ast
import inspect
import sys
from collections.abc import Iterator
from functools import cached_property
from importlib.util import resolve_name
from types import FrameType, FunctionType

from . import names, pytest_stand_in
from .outline import Outline, Part, lines_of
from .values import FunctionError, Values

# They run the test, and cannot run in it.
_TOOLS = {"pytest", "photofinish", "hypothesis"}
_CONSTANTS = (type(None), bool, int, float, str, bytes)


class Excerpt:
    def __init__(
        self, function: FunctionType, values: Values, *, wrappers: int, is_method: bool
    ) -> None:
        self._function = function
        self._values = values
        self._outline = outline = Outline(function)
        self._imports = names.imported(ast.walk(outline.tree))
        self._top = [part for part in outline.parts if not part.scopes and self._has_run(part)]
        self._needed: dict[str, names.Function | None] = {}
        self._carried: dict[str, str] = {}
        self._kept: set[Part] = set()
        self._dropped_lines = self._drop_tools_decorators()
        self._check_call(wrappers, is_method)

        # Statements for the script, which give values to globals.
        self.assignments: list[str] = []
        is_test = any(self._origin(name) in _TOOLS for name in self._imports)
        if is_test or outline.headers or function.__module__ == "__main__":
            self._choose()
            self.text = self._write()
        else:
            # Other modules may import any of it.
            self.text = "".join(outline.lines)
            self._kept = set(self._top)
        self.assignments += self._patches()

    def _origin(self, name: str) -> str | None:
        """The top-level module that a name is imported from."""
        return self._imports[name].split(".")[0] if name in self._imports else None

    def _frames(self, name: str) -> Iterator[FrameType]:
        frame = inspect.currentframe()
        while frame := frame and frame.f_back:
            if frame.f_globals is self._function.__globals__ and frame.f_code.co_name == name:
                yield frame

    def _has_run(self, part: Part) -> bool:
        """A module that calls `check` at its top level has not been run to its end."""
        if isinstance(part.node, ast.If) and "__name__" in names.mentioned([part.node.test]):
            return False
        return all(part.lines.stop <= frame.f_lineno for frame in self._frames("<module>"))

    def _reach(self, start: set[str]) -> set[str]:
        """The top-level names that using these may come to use."""
        reached, pending = set(), list(start)
        while pending:
            if (name := pending.pop()) not in reached:
                reached.add(name)
                pending += [it for part in self._top if name in part.binds for it in part.uses]
        return reached

    def _is_for_tools(self, reached: set[str]) -> bool:
        return any(self._origin(name) in _TOOLS for name in reached)

    def _drop_tools_decorators(self) -> set[int]:
        decorators = self._outline.definition.decorator_list
        dropped = [it for it in decorators if self._is_for_tools(self._reach(_callee(it)))]
        decorators[:] = [it for it in decorators if it not in dropped]
        return {line for it in dropped for line in lines_of(it)}

    def _check_call(self, wrappers: int, is_method: bool) -> None:
        node = self._outline.definition
        if wrappers and not node.decorator_list and not self._dropped_lines:
            raise FunctionError(
                f"{node.name} was wrapped after it was defined. Put the decorator above its def."
            )
        receiver = [it.arg for it in [*node.args.posonlyargs, *node.args.args][:1]]
        if is_method and names.mentioned(node.body) & {*receiver, "super"}:
            raise FunctionError(
                f"{node.name} uses the object that it is a method of, and each run needs its own. "
                "Check a function that makes the object and calls the method."
            )

    def _choose(self) -> None:
        target = self._outline.target
        self._needed[self._function.__name__] = target.scopes[0] if target.scopes else None
        self._keep(target)
        size = 0
        while size < len(self._kept) + len(self._needed):
            size = len(self._kept) + len(self._needed)
            for name in sorted(self._values.own_names):
                self._need(name, ())
            for part in self._top:
                if part not in self._kept and self._acts_on_needed(part):
                    self._keep(part)

    def _keep(self, part: Part) -> None:
        if part in self._kept:
            return
        self._kept.add(part)
        self._refuse_tools(part)
        for name in sorted(part.uses):
            self._need(name, part.scopes)
        for other in self._outline.parts:
            if other.lines.start in part.lines or part.lines.start in other.lines:
                self._keep(other)

    def _refuse_tools(self, part: Part) -> None:
        """Only the stand-in for pytest is there to be used."""
        wanted = [self._imports[name] for name in part.uses if self._origin(name) in _TOOLS]
        for node in ast.walk(part.node):
            if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
                wanted += [f"pytest.{node.attr}"] * (self._imports.get(node.value.id) == "pytest")
        offered = [f"pytest.{name}" for name in pytest_stand_in.__all__]
        if others := set(wanted) - {"pytest", *offered}:
            raise FunctionError(
                f"{self._function.__name__} needs the statement on line {part.lines.start}, which "
                f"uses {min(others)}. Of the tools for testing, only {' and '.join(offered)} work "
                "in a function that is checked."
            )

    def _need(self, name: str, scopes: tuple[names.Function, ...]) -> None:
        scope = next((it for it in scopes if name in names.local_to(it)), None)
        if name in self._needed:
            if self._needed[name] is not scope:
                raise FunctionError(
                    f"{self._function.__name__} needs two things that are both called {name}, one "
                    "of them in the function around it. Rename that one."
                )
            return
        self._needed[name] = scope
        is_variable = scope and name in names.assigned([scope.args, *scope.body])
        binders = [] if is_variable else self._binders(name, scope)
        for part in binders:
            self._keep(part)
        if not binders and scope:
            self._carried[name] = self._values.write(self._value_in(scope, name), name)
        elif not binders and name in self._function.__globals__ and not name.startswith("__"):
            self._need_global(name)

    def _binders(self, name: str, scope: names.Function | None) -> list[Part]:
        parts = [it for it in self._outline.parts if it.scopes[:1] == (scope,)]
        return [part for part in (parts if scope else self._top) if name in part.binds]

    def _need_global(self, name: str) -> None:
        """For one that no top-level statement names."""
        value = self._function.__globals__[name]
        for part in self._top:
            if isinstance(part.node, ast.ImportFrom) and "*" in part.binds:
                module = "." * part.node.level + (part.node.module or "")
                package = self._function.__globals__.get("__package__")
                if hasattr(sys.modules.get(resolve_name(module, package)), name):
                    return self._keep(part)
        self._carried[name] = self._values.write(value, name)
        return None

    def _value_in(self, scope: names.Function, name: str) -> object:
        for variable, value in _enclosed(self._function):
            if variable == name:
                return value
        for frame in self._frames(scope.name):
            if name in frame.f_locals:
                return frame.f_locals[name]
        raise FunctionError(
            f"{self._function.__name__} needs {name}, which has no value in {scope.name} now."
        )

    def _acts_on_needed(self, part: Part) -> bool:
        """As `handlers.append(log)` does, or a decorator that registers its function."""
        node = part.node
        if isinstance(node, names.Import):
            return getattr(node, "module", None) == "__future__"
        if isinstance(node, names.Definition):
            if node.name.lower().startswith("test"):
                return False
            acting = names.mentioned([*node.decorator_list, *getattr(node, "bases", [])])
            ignored = {it for it in self._imports if self._origin(it) in sys.stdlib_module_names}
        elif part.binds and isinstance(node, ast.Assign | ast.AnnAssign):
            has_call = any(isinstance(it, ast.Call) for it in ast.walk(node))
            acting, ignored = part.uses if has_call else set(), set(self._imports)
        else:
            acting, ignored = part.uses, set()
        reached, live = self._reach(acting), self._function.__globals__
        changeable = {it for it in reached - ignored if not isinstance(live.get(it), _CONSTANTS)}
        changeable |= reached & self._rebound
        return not self._is_for_tools(reached) and any(
            self._needed.get(name, part) is None for name in changeable
        )

    @cached_property
    def _rebound(self) -> set[str]:
        """The globals that some function may assign."""
        statements = ast.walk(self._outline.tree)
        return {name for it in statements if isinstance(it, ast.Global) for name in it.names}

    def _patches(self) -> list[str]:
        """Sets each constant that the test has changed, as `monkeypatch.setattr` does."""
        kept = [node for part in self._kept for node in ast.walk(part.node)]
        own = {name for it in kept if isinstance(it, ast.Global) for name in it.names}
        live, patches = self._function.__globals__, []
        for part in self._top:
            value = getattr(part.node, "value", None)
            if part in self._kept and isinstance(value, ast.Constant):
                for name in sorted((part.binds - own) & live.keys()):
                    is_same = type(live[name]) is type(value.value) and live[name] == value.value
                    if not is_same and self._binders(name, None) == [part]:
                        written = self._values.write(live[name], name)
                        patches.append(f"{self._values.module()}.{name} = {written}")
        return patches

    def _write(self) -> str:
        outline = self._outline
        kept = {line for part in self._kept for line in part.lines} - self._dropped_lines
        lines = [
            text.rstrip("\n") if number in kept else ""
            for number, text in enumerate(outline.lines, 1)
        ]
        for part in self._kept:
            for statement, outer in names.escaping(part.node):
                _make_global(lines, statement, outer)
        for line, margin in outline.headers.items():
            lines[line - 1] = f"{margin}if True:"
        if outline.headers and self._carried:
            line, margin = next(iter(outline.headers.items()))
            pairs = ", ".join(f"({name} := {value})" for name, value in self._carried.items())
            lines[line - 1] = f"{margin}if [{pairs}]:"
        else:
            module = self._values.module()
            self.assignments = [f"{module}.{name} = {it}" for name, it in self._carried.items()]
        return "\n".join(lines).rstrip() + "\n"


def _callee(decorator: ast.expr) -> set[str]:
    return names.mentioned([decorator.func if isinstance(decorator, ast.Call) else decorator])


def _enclosed(function: FunctionType) -> Iterator[tuple[str, object]]:
    """The variables that it closes over, and then those that its neighbours among them do."""
    home = function.__qualname__.split(".")[0] + "."
    found = [function]
    for one in found:
        for name, cell in zip(one.__code__.co_freevars, one.__closure__ or (), strict=True):
            try:
                value = cell.cell_contents
            except ValueError:
                continue
            yield name, value
            for inner in vars(value).values() if isinstance(value, type) else [value]:
                is_near = isinstance(inner, FunctionType) and inner.__qualname__.startswith(home)
                found += [inner] if is_near and inner not in found else []


def _make_global(lines: list[str], statement: ast.Nonlocal, outer: list[str]) -> None:
    if not outer:
        return
    inner = [name for name in statement.names if name not in outer]
    text = f"global {', '.join(outer)}" + (f"; nonlocal {', '.join(inner)}" if inner else "")
    first, last = statement.lineno - 1, lines_of(statement).stop - 2
    before = lines[first].encode()[: statement.col_offset].decode()
    after = lines[last].encode()[statement.end_col_offset :].decode()
    lines[first : last + 1] = [before + text + after, *[""] * (last - first)]
