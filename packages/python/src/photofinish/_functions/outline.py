"""A module's statements, with those on the way to one function opened up.

A *part* is a statement that is kept or left out whole: one at the top level, or in a block that
has the function in it. A *header* is the line just above such a block. Writing `if True:` there
lets the block's parts stay on their own lines and columns, at the top level of the module.
"""

import ast
import linecache
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from types import FunctionType

from . import names
from .values import FunctionError


@dataclass(eq=False)
class Part:
    node: ast.stmt
    # The functions around it, innermost first.
    scopes: tuple[names.Function, ...]

    @cached_property
    def binds(self) -> set[str]:
        return names.bound([self.node])

    @cached_property
    def uses(self) -> set[str]:
        return names.used(self.node)

    @cached_property
    def lines(self) -> range:
        return lines_of(self.node)


def lines_of(node: ast.stmt | ast.expr) -> range:
    first = min(it.lineno for it in [node, *getattr(node, "decorator_list", [])])
    return range(first, (node.end_lineno or first) + 1)


class Outline:
    target: Part
    definition: names.Function

    def __init__(self, function: FunctionType) -> None:
        self._code = function.__code__
        self.lines = linecache.getlines(self._code.co_filename, function.__globals__)
        self.parts: list[Part] = []
        # Each header's line, outermost first, with its indentation.
        self.headers: dict[int, str] = {}
        self.tree = ast.parse("".join(self.lines))
        self._open(self.tree.body, (), is_class=False)
        if not hasattr(self, "target"):
            raise FunctionError(
                f"The source of {function.__name__} is not on line {self._code.co_firstlineno} of "
                f"{self._code.co_filename}. Has the file changed since it was imported?"
            )

    def _open(
        self, block: list[ast.stmt], scopes: tuple[names.Function, ...], *, is_class: bool
    ) -> None:
        line = self._code.co_firstlineno
        for node in block:
            part = Part(node, scopes)
            is_named = isinstance(node, names.Function) and node.name == self._code.co_name
            if line not in part.lines:
                # A method cannot see the other names of its class.
                self.parts += [] if is_class else [part]
            elif isinstance(node, names.Function) and is_named and line <= node.lineno:
                self.target, self.definition = part, node
                self.parts.append(part)
            else:
                self._enter(node, scopes, is_class=is_class)

    def _enter(self, node: ast.stmt, scopes: tuple[names.Function, ...], *, is_class: bool) -> None:
        for block in _blocks(node):
            if any(self._code.co_firstlineno in lines_of(it) for it in block):
                # An `elif` is a block of its `if`, but is no further in.
                if block[0].col_offset > node.col_offset:
                    margin = self.lines[node.lineno - 1][: node.col_offset]
                    self.headers[lines_of(block[0]).start - 1] = margin
                if isinstance(node, names.Function):
                    self._open(block, (node, *scopes), is_class=False)
                else:
                    self._open(block, scopes, is_class=is_class or isinstance(node, ast.ClassDef))


def _blocks(node: ast.AST) -> Iterator[list[ast.stmt]]:
    for field in ("body", "orelse", "finalbody"):
        yield getattr(node, field, [])
    for clause in [*getattr(node, "handlers", []), *getattr(node, "cases", [])]:
        yield clause.body
