"""Which built-ins walk a container item by item on free-threaded CPython 3.14.

Run this module on that build to check the table by stress.
"""

import collections
import copy
import functools
import heapq
import itertools
import json
import math
import operator
import sys

from oracle import probes, tearing

# W: walks item by item. 1: at once. A dot: does not apply, or the stress could not tell.
# json.dumps of a dict is left out, as that stress has crashed the interpreter.
# `x` is the container, `other` is one of its kind, and `f` takes any arguments.
#
#                                       list
#                                       | deque
#                                       | | bytearray
#                                       | | | set
#                                       | | | | dict
#                                       | | | | | dict_keys
#                                       | | | | | | dict_values
#                                       | | | | | | | dict_items
#                                       | | | | | | | | OrderedDict
#                                       | | | | | | | | | list subclass
#                                       | | | | | | | | | | dict subclass
GRID = """
[item for item in x]                    W W W W W W W W W W W
sum(x)                                  W W W W W W W . W W W
min(x)                                  W W W W W W W . W W W
max(x)                                  W W W W W W W . W W W
any(x)                                  W W W W W W W . W W W
all(x)                                  W W W W W W W . W W W
math.fsum(x)                            W W W W W W W . W W W
math.prod(x)                            W W W W W W W . W W W
functools.reduce(operator.add, x)       W W W W W W W W W W W
heapq.nlargest(2, x)                    W W W W W W W . W W W
list(iter(x))                           W W W W W W W W W W W
list(reversed(x))                       W W W . W W W W W W W
list(enumerate(x))                      W W W W W W W W W W W
list(filter(None, x))                   W W W W W W W W W W W
list(itertools.chain(x))                W W W W W W W W W W W
list(x)                                 1 W W 1 1 1 1 1 W W W
sorted(x)                               1 W W 1 1 1 1 1 W W W
[*x]                                    1 W W 1 1 1 1 1 W W W
(*x,)                                   1 W W 1 1 1 1 1 W W W
f(0, *x)                                1 W W 1 1 1 1 1 W W W
(y := [], y.extend(x))                  1 W W 1 1 1 1 1 W W W
operator.iadd([], x)                    1 W W 1 1 1 1 1 W W W
"".join(x)                              1 W . . . . W . . W .
tuple(x)                                1 W W W W W W W W W W
f(*x)                                   1 W W W W W W W W W W
list(itertools.product(x))              1 W W W W W W W W W W
set(x)                                  W W W 1 1 W W W W W W
frozenset(x)                            W W W 1 1 W W W W W W
{*x}                                    W W W 1 1 W W W W W W
(y := set(), y.update(x))               W W W 1 1 W W W W W W
dict.fromkeys(x)                        W W W 1 1 W W W W W W
collections.deque(x)                    W W W W W W W W W W W
(y := collections.deque(), y.extend(x)) W W W W W W W W W W W
collections.Counter(x)                  W W W W 1 W W W W W 1
collections.OrderedDict(x)              . . . . 1 . . W W . W
dict(x)                                 . . . . 1 . . W W . 1
{**x}                                   . . . . 1 . . . W . 1
(y := {}, y.update(x))                  . . . . 1 . . W W . 1
operator.ior({}, x)                     . . . . 1 . . W W . 1
bytes(x)                                W W 1 W W W W . W W W
bytearray(x)                            W W 1 W W W W . W W W
1 in x                                  W 1 1 . . . W . . W .
x.index(1)                              W 1 1 . . . . . . W .
x.count(1)                              W 1 1 . . . . . . W .
x == other                              1 W 1 1 1 . . W . 1 1
x <= other                              1 W W 1 . . . W . 1 .
repr(x)                                 1 W 1 1 1 1 1 1 W 1 1
x.copy()                                1 1 1 1 1 . . . 1 1 1
copy.copy(x)                            1 1 1 1 1 . . . W W W
x[:]                                    1 . 1 . . . . . . 1 .
x + other                               1 1 1 . . . . . . 1 .
x * 2                                   1 1 1 . . . . . . 1 .
x | other                               . . . 1 1 1 . W W . 1
x - other                               . . . 1 . 1 . W . . .
x ^ other                               . . . 1 . 1 . . . . .
x & set(range(250))                     . . . 1 . W . . . . .
set(range(250)).intersection(x)         . . . 1 1 W W . W . 1
json.dumps(x)                           W . . . . . . . . W .
"""
# The blank value and the mark, where 0 and 1 would give the same result torn or not.
VALUES = {"min(x)": (1, 0), "all(x)": (1, 0), "math.prod(x)": (1, 2), '"".join(x)': ("a", "b")}
MODULES = [collections, copy, functools, heapq, itertools, json, math, operator]


def parse(grid):
    width = 2 * len(tearing.CONTAINERS) - 1
    for row in grid.strip().splitlines():
        for container, cell in zip(tearing.CONTAINERS, row[-width:].split(), strict=True):
            if cell != ".":
                yield (row[:-width].strip(), container), cell == "W"


# Whether each (expression, container) walks.
WALKS = dict(parse(GRID))


def tears(expression, container):
    names = {module.__name__: module for module in MODULES} | {"f": lambda *items: items}
    make = functools.partial(tearing.CONTAINERS[container], *VALUES.get(expression, (0, 1)))
    return tearing.tears(eval(f"lambda x, other: {expression}", names), make)


def experiments():
    for (expression, container), walks in WALKS.items():
        name = f"{expression} over a {container}"
        yield name, walks, functools.partial(tears, expression, container)
    for name, (walks, probe) in probes.PROBES.items():
        yield name, walks, functools.partial(probes.run, probe)


def main():
    if sys._is_gil_enabled():
        sys.exit("This needs the free-threaded build.")
    total = wrong = 0
    for name, walks, experiment in experiments():
        total += 1
        # One tear proves a walk, so a second try can only correct bad luck.
        torn = experiment() or (walks and any(experiment() for _ in range(20)))
        if torn != walks:
            wrong += 1
            print(f"{name}: {'torn' if torn else 'never torn'}, against the table", flush=True)
    print(f"{total} experiments, {wrong} against the table")
    sys.exit(wrong > 0)


if __name__ == "__main__":
    main()
