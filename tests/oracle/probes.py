"""Experiments in atomicity that do not fit the grid, as the built-in writes or is not a walk.

Each is source for a set-up, for what a writer does again and again, and for an expression that is
true only if one of the two threads saw the other in the middle of a built-in.
"""

from oracle import tearing

PRELUDE = """
import bisect, collections, heapq, itertools
def f(**keywords): return keywords
def raises(kind, function, *arguments):
    try: function(*arguments)
    except kind: return True
    return False
def pair(x):
    a, b = x
    return a, b
def starred(x):
    a, *b = x
    return a, b
"""
# Moves a mark between `a` and `b`, so that one of them is always 1.
SHUTTLE = "{b} = 1; {a} = 0; {a} = 1; {b} = 0"
ENDS = SHUTTLE.format(a="x[0]", b="x[-1]")
NESTED = SHUTTLE.format(a="x[0][0]", b="x[-1][0]")
ROWS = "x = [[1]] + [[0] for _ in range(50)]; bare = [[0] for _ in x]"
# The writer notes the last value that it drew, which the reader must never draw too.
DRAW = "theirs = next(x)", "next(x) == theirs"

# Each name leads to whether it tears, and the three pieces of source.
PROBES = {
    "a, b = a list": (False, ("x = [1, 0]", ENDS, "pair(x) == (0, 0)")),
    "a, *b = a list": (True, ("x = [1, 0]", ENDS, "starred(x) == (0, [0])")),
    "a built-in as the key": (
        True,
        ("x = {0: 1, -1: 2}", "x[0] = 3; x[0] = 1", "sorted([0, -1, 0], key=x.get) == [0, -1, 0]"),
    ),
    "a, b = a deque": (True, ("x = collections.deque([1, 0])", ENDS, "pair(x) == (0, 0)")),
    "a, b = a dict's values": (
        True,
        ("x = {0: 1, -1: 0}", ENDS, "pair(x.values()) == (0, 0)"),
    ),
    "f(**a dict)": (
        False,
        (
            "x = dict.fromkeys(map(str, range(99)), 0); x['0'] = 1",
            SHUTTLE.format(a="x['0']", b="x['98']"),
            "1 not in f(**x).values()",
        ),
    ),
    "in a tuple": (True, ("x = [0]", "x[0] = 1; x[0] = 0", "x not in ([0], *[[2]] * 9, [1])")),
    "repr of nested lists": (True, (ROWS, NESTED, "'1' not in repr(x)")),
    "== of nested lists": (True, (ROWS, NESTED, "x == bare")),
    "list.remove": (
        False,
        ("x = [0] * 99", "x.reverse()", "x.append(1) or raises(ValueError, x.remove, 1)"),
    ),
    "deque.remove": (
        False,
        (
            "x = collections.deque([0] * 99)",
            "x.rotate(9)",
            "x.append(1) or raises(Exception, x.remove, 1)",
        ),
    ),
    "len during list.sort": (True, ("x = [0] * 99", "x.sort()", "len(x) == 0")),
    "copy during list.sort": (False, ("x = [0] * 99", "x.sort()", "x.copy() == []")),
    "items during list.reverse": (True, ("x = [*range(99)]", "x.reverse()", "sum(x) != 4851")),
    "len during list.extend(a list)": (
        False,
        ("x = []; y = [0] * 99", "x.extend(y); x.clear()", "0 < len(x) < 99"),
    ),
    "len during list.extend(an iterator)": (
        True,
        ("x = []", "x.extend(range(99)); x.clear()", "0 < len(x) < 99"),
    ),
    "copy during list.extend(an iterator)": (
        False,
        ("x = []", "x.extend(range(99)); x.clear()", "0 < len(x.copy()) < 99"),
    ),
    "len during deque.extend": (
        True,
        ("x = collections.deque()", "x.extend(range(99)); x.clear()", "0 < len(x) < 99"),
    ),
    "len during set |= a set": (
        False,
        ("x = set(); y = set(range(99))", "x |= y; x.clear()", "0 < len(x) < 99"),
    ),
    "len during dict.update": (
        True,
        (
            "x = {0: 0}; y = dict.fromkeys(range(99))",
            "x.update(y); x.clear(); x[0] = 0",
            "1 < len(x) < 99",
        ),
    ),
    "copy during dict.update": (
        False,
        (
            "x = {0: 0}; y = dict.fromkeys(range(99))",
            "x.update(y); x.clear(); x[0] = 0",
            "1 < len(x.copy()) < 99",
        ),
    ),
    "heappush and heappop": (
        False,
        (
            "x = [*range(1, 99)]",
            "heapq.heappush(x, 0); heapq.heappop(x)",
            "(y := x.copy())[0] != min(y)",
        ),
    ),
    "bisect": (
        True,
        (
            "x = [0] * 99; low = [*x]; high = [2] * 99",
            "x[:] = high; x[:] = low",
            "0 < bisect.bisect(x, 1) < 99",
        ),
    ),
    "dict.setdefault": (
        False,
        (
            "x = {}; won = {}",
            "key = len(x); won[key] = x.setdefault(key, 1)",
            "x.setdefault(mine := len(x), 2) == 2 and (x[mine] != 2 or won.get(mine) == 1)",
        ),
    ),
    "next of a count": (False, ("x = itertools.count(); theirs = None", *DRAW)),
    "next of a range's iterator": (True, ("x = iter(range(10**9)); theirs = None", *DRAW)),
    "next of a list's iterator": (
        True,
        (
            "x = iter([*range(10**6)]); theirs = None",
            "theirs = next(x, None)",
            "next(x, -1) == theirs",
        ),
    ),
}


def run(probe):
    setup, write, is_torn = probe
    names = {}
    exec(PRELUDE + setup, names)
    write, is_torn = compile(write, "writer", "exec"), compile(is_torn, "reader", "eval")
    return tearing.stress(lambda: exec(write, names), lambda: eval(is_torn, names))
