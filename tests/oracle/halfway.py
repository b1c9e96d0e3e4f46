"""The *halfway* form of a program: the walked form, with a pause inside `sort` and `reverse` too.

Without the GIL these hold the list's lock, but `len`, subscripts and loops take none. `probes.py`
shows that they find a list empty during `sort`, and with an item twice during `reverse`.

Invariant: a run is void if another thread would have had to wait for that lock. Not every such use
is noticed, so this form only excuses an outcome of the engine's, and never demands one.
"""

import ast

from oracle import walking
from oracle.walker import Walker

TAKE_NO_LOCK = {"index", "count", "__len__", "__getitem__", "__iter__", "__contains__"}


def rewrite(tree):
    return ast.fix_missing_locations(Rewriter().visit(walking.rewrite(tree)))


def applies(source):
    return ".sort(" in source or ".reverse(" in source


class Rewriter(ast.NodeTransformer):
    def visit_Call(self, node):
        self.generic_visit(node)
        method = node.func
        if isinstance(method, ast.Attribute) and hasattr(list, method.attr):
            node.func = walking.through("method", method.attr, method.value)
        return node


class HalfwayWalker(Walker):
    def __init__(self, run):
        super().__init__(run)
        self.locked = set()

    def take_lock(self, value):
        self.void |= id(value) in self.locked

    def items(self, row, value):
        given = super().items(row, value)
        if given is value:
            self.take_lock(value)
        return given

    def method(self, name, owner):
        method = getattr(owner, name)
        if not isinstance(owner, list) or name in TAKE_NO_LOCK:
            return method

        def call(*arguments, **keywords):
            self.pause()
            self.take_lock(owner)
            if name in ("sort", "reverse") and len(owner) > 1:
                self.pause_halfway(owner, [] if name == "sort" else [owner[-1], *owner[1:]])
            return method(*arguments, **keywords)

        return call

    def pause_halfway(self, items, halfway):
        whole, items[:] = items[:], halfway
        self.locked.add(id(items))
        self.pause()
        self.locked.discard(id(items))
        self.void |= [*map(id, items)] != [*map(id, halfway)]
        items[:] = whole
