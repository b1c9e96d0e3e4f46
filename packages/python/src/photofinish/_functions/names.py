"""Which names a statement binds and uses, by Python's rules of scope."""

import ast
import symtable
from collections.abc import Iterable, Iterator

Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = Function | ast.ClassDef
Import = ast.Import | ast.ImportFrom


def in_own_scope(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Inner functions and classes are among them, but not what is inside those."""
    for node in nodes:
        yield node
        if isinstance(node, ast.comprehension):
            yield from in_own_scope([node.iter, *node.ifs])
        elif not isinstance(node, Definition | ast.Lambda):
            yield from in_own_scope(ast.iter_child_nodes(node))


def assigned(nodes: Iterable[ast.AST]) -> set[str]:
    """The names that get a value other than by `def`, `class` or `import`."""
    names = set()
    for node in in_own_scope(nodes):
        match node:
            case (
                ast.Name(id=name, ctx=ast.Store() | ast.Del())
                | ast.arg(arg=name)
                | ast.ExceptHandler(name=str(name))
                | ast.MatchAs(name=str(name))
                | ast.MatchStar(name=str(name))
                | ast.MatchMapping(rest=str(name))
            ):
                names.add(name)
    return names


def imported(nodes: Iterable[ast.AST]) -> dict[str, str]:
    """Each name that an import binds, with the dotted name of what it stands for."""
    names: dict[str, str] = {}
    for node in nodes:
        if isinstance(node, ast.Import):
            names |= {it.asname or it.name.split(".")[0]: it.name for it in node.names}
        elif isinstance(node, ast.ImportFrom):
            module = "." * node.level + (node.module or "")
            names |= {it.asname or it.name: f"{module}.{it.name}" for it in node.names}
    return names


def bound(nodes: list[ast.AST]) -> set[str]:
    own = list(in_own_scope(nodes))
    defined = {node.name for node in own if isinstance(node, Definition)}
    return assigned(nodes) | defined | set(imported(own))


def local_to(function: Function) -> set[str]:
    own = in_own_scope(function.body)
    outer = {name for it in own if isinstance(it, ast.Global | ast.Nonlocal) for name in it.names}
    return bound([function.args, *function.body]) - outer


def escaping(
    node: ast.AST, inner: frozenset[str] = frozenset()
) -> Iterator[tuple[ast.Nonlocal, list[str]]]:
    """Each `nonlocal`, with those of its names that belong to a function around `node`."""
    if isinstance(node, ast.Nonlocal):
        yield node, [name for name in node.names if name not in inner]
    elif isinstance(node, Function):
        inner |= local_to(node)
    for child in ast.iter_child_nodes(node):
        yield from escaping(child, inner)


def used(node: ast.AST) -> set[str]:
    """The names that it takes from outside itself, when it runs or when its functions do."""
    names = {name for _, outer in escaping(node) for name in outer}
    text = ast.unparse(node)
    if names:
        # It only compiles inside a function that has them.
        around = ast.parse(f"def around({', '.join(names)}): pass")
        around.body[0].body = [node]  # type: ignore[attr-defined]
        text = ast.unparse(around)
    tables = [symtable.symtable(text, "excerpt", "exec")]
    for table in tables:
        tables += table.get_children()
        for symbol in table.get_symbols():
            if isinstance(table, symtable.Function):
                is_outer = symbol.is_global()
            else:
                # A class reads the global until it has bound the name itself.
                is_outer = symbol.is_referenced() and not symbol.is_free()
            if is_outer:
                names.add(symbol.get_name())
    return names


def mentioned(nodes: Iterable[ast.AST]) -> set[str]:
    return {it.id for node in nodes for it in ast.walk(node) if isinstance(it, ast.Name)}
