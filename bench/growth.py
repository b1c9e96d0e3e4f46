"""Scripts whose work grows with a size, as the time and memory of their checks should."""

from collections.abc import Callable

BOTH = """\
import heapq, operator, threading
class Node:
    def __init__(self, value, following):
        self.value, self.following = value, following
rows = [[number] for number in range({size})]
nodes = [Node(0, None)]
for number in range({size}):
    nodes.append(Node(number, nodes[-1]))
def work():
    {work}
threading.Thread(target=work).start()
work()
"""


def in_two_threads(work: str) -> Callable[[int], str]:
    return lambda size: BOTH.format(size=size, work=work)


def functions(size: int) -> str:
    return "".join(f"def f{number}(a):\n    return f0(a)\n" for number in range(size))


# Each with its smaller size.
GROWING: dict[str, tuple[Callable[[int], str], int]] = {
    "`heappush`": (
        in_two_threads("heap = []\n    for row in rows: heapq.heappush(heap, (row[0], 0))"),
        1_000,
    ),
    "`sorted` of lists, with a `key`": (in_two_threads("sorted(rows, key=lambda r: r[0])"), 1_000),
    "`attrgetter` on linked objects": (
        in_two_threads("sorted(nodes, key=operator.attrgetter('value'))"),
        1_000,
    ),
    "`all` of a generator of lists": (in_two_threads("all(row for row in rows)"), 300),
    "Functions in a script": (functions, 500),
}
