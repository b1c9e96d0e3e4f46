"""The *walked* form of a program, which pauses inside the built-ins that go item by item.

Without the GIL, another thread can run in the middle of `sum(x)`, where there is no bytecode to
pause at. So `sum(x)` is rewritten as `sum(walker.items("sum(x)", x))`. If the atomicity table says
that `sum` walks this kind of container, it is given a stand-in that pauses before each item.

Invariant: the real built-in still does the work, on the container's real iterator, so the walked
form adds pauses and changes nothing else. A schedule that ignores them prints what the plain form
prints.
"""

import ast

from oracle.atomicity import WALKS

NAME = "walker"
ANY_ITERATOR = "list(iter(x))"
# The row of the table for the first argument of each function, or of each method by its bare name.
ROWS = {
    **{row[:-3]: row for row, _ in WALKS if row.endswith("(x)") and row.count("(") == 1},
    **dict.fromkeys(["enumerate", "itertools.chain", "itertools.accumulate"], ANY_ITERATOR),
    "itertools.product": "list(itertools.product(x))",
    ".join": '"".join(x)',
    ".extend": "(y := [], y.extend(x))",
}
# These take a function first, and then what they walk.
MAPPERS = {"map", "filter", "functools.reduce", "itertools.takewhile", "itertools.dropwhile"}
SHOWERS = {"repr", "str", "format"}


def rewrite(tree):
    return ast.fix_missing_locations(Rewriter().visit(tree))


def has_walks(source):
    return ast.dump(rewrite(ast.parse(source))) != ast.dump(ast.parse(source))


def through(method, *arguments):
    nodes = [ast.Constant(each) if isinstance(each, str) else each for each in arguments]
    return ast.copy_location(ast.Call(ast.Attribute(ast.Name(NAME), method), nodes), nodes[-1])


class Rewriter(ast.NodeTransformer):
    def visit_Call(self, node):
        name = ast.unparse(node.func)
        method = "." + name.rpartition(".")[2]
        self.generic_visit(node)
        for keyword in node.keywords:
            if keyword.arg == "key":
                keyword.value = through("calls", keyword.value)
        if not node.args:
            return node
        first, *rest = node.args
        if isinstance(first, ast.Starred):
            if not rest:
                first.value.args[0] = ast.Constant("f(*x)")
        elif name in SHOWERS or method == ".format":
            node.args[0] = through("copied", "repr(x)", first)
        elif name == "json.dumps":
            node.args[0] = through("copied", "json.dumps(x)", first)
        elif name == "dict":
            node.args[0] = through("mapping", "dict(x)", first)
        elif name in MAPPERS:
            node.args[:2] = through("calls", first), through("items", ANY_ITERATOR, rest[0])
        elif name == "zip":
            node.args = [through("items", ANY_ITERATOR, each) for each in node.args]
        elif name.startswith("bisect."):
            node.args[0] = through("probed", first)
        elif method in (".index", ".count"):
            node.func.value = through("searched", f"x{method}(1)", node.func.value)
        elif name in ("min", "max") and rest:
            pass
        elif name != "copy.copy" and (row := ROWS.get(name) or ROWS.get(method)):
            node.args[0] = through("items", row, first)
        return node

    def visit_Starred(self, node):
        self.generic_visit(node)
        if isinstance(node.ctx, ast.Load):
            node.value = through("items", "[*x]", node.value)
        return node

    def visit_Set(self, node):
        self.generic_visit(node)
        for element in node.elts:
            if isinstance(element, ast.Starred):
                element.value.args[0] = ast.Constant("{*x}")
        return node

    def visit_Dict(self, node):
        self.generic_visit(node)
        pairs = zip(node.keys, node.values, strict=True)
        node.values = [value if key else through("mapping", "{**x}", value) for key, value in pairs]
        return node

    def visit_Assign(self, node):
        self.generic_visit(node)
        target = node.targets[0]
        if isinstance(target, ast.Tuple) and not isinstance(node.value, ast.Tuple):
            # Only once the instruction is specialised does it take a list at once.
            node.value = through("items", ANY_ITERATOR, node.value)
        elif isinstance(target, ast.Tuple) and len(target.elts) == len(node.value.elts):
            for index, inner in enumerate(target.elts):
                if isinstance(inner, ast.Tuple):
                    node.value.elts[index] = through("items", ANY_ITERATOR, node.value.elts[index])
        return node

    def visit_Compare(self, node):
        self.generic_visit(node)
        match node.ops:
            case [ast.In() | ast.NotIn()]:
                node.comparators[0] = through("searched", "1 in x", node.comparators[0])
            case [ast.Eq()]:
                return through("equal", node.left, node.comparators[0])
        return node

    def visit_FormattedValue(self, node):
        self.generic_visit(node)
        node.value = through("copied", "repr(x)", node.value)
        return node
