"""Containers of the small numbers 1 and 2, and what can be done to each kind."""

from typing import NamedTuple

from oracle.subjects.subject import operations


class Kind(NamedTuple):
    # Expressions that make one, any of which will do.
    makers: list[str]
    writes: list[str]
    reads: list[str]
    balanced: list[str]


def kind(makers, writes, reads, balanced):
    return Kind(*map(operations, (makers, writes, reads, balanced)))


# The classes that makers may name.
CLASSES = {
    "Items": "class Items(list): pass",
    "Table": "class Table(dict): pass",
    "Lenient": "class Lenient(dict):\n    def __missing__(self, key): return len(self)",
}
ITERABLE = """
len($x) ¦ bool($x) ¦ not $x ¦ "some" if $x else "none" ¦ 1 in $x ¦ 3 not in $x ¦ sum($x) ¦ min($x)
max($x) ¦ any($x) ¦ all($x) ¦ list($x) ¦ tuple($x) ¦ sorted($x) ¦ sorted(set($x)) ¦ [*$x] ¦ (0, *$x)
len(frozenset($x)) ¦ len({*$x}) ¦ bytes($x) ¦ collections.deque($x) ¦ dict.fromkeys($x)
[a for a in $x] ¦ {a: 0 for a in $x} ¦ sum(a for a in $x) ¦ next(iter($x), None)
a, b = $x; $r = a, b ¦ a, *b = $x; $r = a, b ¦ for a in $x: $r = a ¦ (lambda *a: a)(*$x)
list(map(abs, $x)) ¦ list(filter(None, $x)) ¦ list(enumerate($x)) ¦ list(zip($x, "ab"))
list(itertools.chain($x, [0])) ¦ list(itertools.takewhile(bool, $x)) ¦ list(itertools.product($x))
list(itertools.accumulate($x)) ¦ math.prod($x) ¦ math.fsum($x) ¦ functools.reduce(operator.add, $x)
max($x, key=lambda a: -a) ¦ sorted($x, key=operator.neg) ¦ a = [0]; a.extend($x); $r = a
len(list(filter(None, [$x]))) ¦ len(list(filter(len, [$x]))) ¦ list(map(len, [$x])) ¦ any([$x])
len(list(itertools.takewhile(lambda a: a, [$x]))) ¦ len(list(filter(lambda _: $x, [0])))
list(itertools.compress([0], [$x])) ¦ operator.truth($x) ¦ operator.length_hint($x)
next(itertools.chain.from_iterable([$x]), None)
next(itertools.chain.from_iterable($x for _ in "a"), None)
$x.__len__() ¦ operator.methodcaller("__len__")($x) ¦ next(iter($x.__len__, 2), None)
$x and 1 ¦ while $x: $r = 1; break ¦ $r = len($x) if $x else None
"""
SHOWN = """repr($x) ¦ str($x) ¦ f"{$x}" ¦ f"{$x!r:>4}" ¦ "{}".format($x) ¦ $x.copy() ¦ copy.copy($x)
"""
SEQUENCE = """$x[0] ¦ $x[-1] ¦ $x[1] ¦ ($x[0], $x[1]) ¦ $x.index(1) ¦ $x.count(2)
list(reversed($x))
$x * 2 ¦ $x[len($x) - 1] ¦ $x[0] if $x else None ¦ operator.itemgetter(0)($x) ¦ $x[0] < $x[1] < 3
bisect.bisect($x, 1) ¦ bisect.bisect($x, 1, key=abs) ¦ "{0[1]}".format($x)
"""
SEQUENCE_WRITES = """
$x.append(3) ¦ $x.append(0) ¦ $x.pop() ¦ $x.clear() ¦ $x[0] = 3 ¦ $x[1] = 0 ¦ $x[0] += 1 ¦ del $x[0]
$x.insert(0, 3) ¦ $x.remove(1) ¦ $x.reverse() ¦ $x.extend((3, 4)) ¦ $x *= 2 ¦ $x.append(len($x))
$x[0], $x[1] = $x[1], $x[0] ¦ if $x: $r = $x.pop() ¦ if 3 not in $x: $x.append(3)
operator.setitem($x, 0, 3) ¦ list(map($x.append, (3,))) ¦ functools.partial($x.append, 3)()
operator.methodcaller("clear")($x) ¦ type($x).pop($x) ¦ $x[0] = 0; $x[1] = 3
"""
SEQUENCE_BALANCED = """
$x.append(3); $x.pop() ¦ $x.reverse(); $x.reverse() ¦ $x[0] += 1; $x[0] -= 1 ¦ $x[1] += 1
$x[1] += 1; $x[0] -= 1 ¦ $x.insert(0, 0); del $x[0]
"""
LIST_WRITES = """$x += [3] ¦ $x[:] = [2, 1] ¦ $x[1:] = [] ¦ del $x[:1] ¦ $x.pop(0)
$x.sort(reverse=True)
$x.sort(key=lambda a: -a) ¦ $x.__init__([3]) ¦ bisect.insort($x, 1) ¦ $x.extend(a for a in (3, 4))
heapq.heappush($x, 0) ¦ heapq.heappop($x) ¦ heapq.heapreplace($x, 3) ¦ heapq.heappushpop($x, 3)
"""
LIST_READS = """
$x[:] ¦ $x[::-1] ¦ $x + [0] ¦ [0] + $x ¦ $x == [1, 2] ¦ $x != [] ¦ [] < $x < [1, 3] ¦ [1, 2] == $x
$x in ([], [1, 2]) ¦ json.dumps($x) ¦ copy.deepcopy($x) ¦ "%s" % ($x,) ¦ repr([$x])
collections.Counter($x) ¦ max([[1, 2], $x]) is $x ¦ random.Random(1).choices($x)
str(ValueError($x))
"""
# These would walk a subclass, in a place that the walked form does not reach.
UNPACKING = """
for a, (b, c) in [(0, $x)]: $r = b, c ¦ [b for (a, b) in [$x]] ¦ dict([$x])
with contextlib.nullcontext((0, $x)) as (a, (b, c)): $r = b, c ¦ (a, b), c = $x, 0; $r = a, b
match $x:⏎    case [a, b]: $r = a, b⏎    case [a, *_]: $r = a⏎    case []: $r = "empty"
match {0: $x}:⏎    case {0: [1, a]}: $r = a ¦ list(itertools.starmap(max, [$x]))
"""
MAPPING = """$x[1] ¦ $x[3] ¦ $x.get(3) ¦ $x.get(1, 0) ¦ $x[1] if 1 in $x else None ¦ ($x[1], $x[2])
list($x.values()) ¦ list($x.items()) ¦ sum($x.values()) ¦ 2 in $x.values() ¦ (1, 1) in $x.items()
len($x.keys()) ¦ dict($x) ¦ {**$x} ¦ $x == {1: 1, 2: 2} ¦ {a: b for a, b in $x.items()}
max($x, key=$x.get) ¦ sorted((1, 2), key=$x.get) ¦ list(map($x.get, (1, 3))) ¦ tuple($x.values())
min((1, 2), key=$x.__getitem__) ¦ bisect.bisect([1, 2], 1, key=$x.get) ¦ "{0[1]}".format($x)
match $x:⏎    case {1: a}: $r = a ¦ match $x:⏎    case {3: a}: $r = a
"""
DICT_READS = """"\\x01".translate($x) ¦ types.MappingProxyType($x).get(1) ¦ next(reversed($x), None)
collections.ChainMap({}, $x)[1] ¦ match $x:⏎    case {1: _, **a}: $r = a
"""
MAPPING_WRITES = """
$x[3] = 3 ¦ $x[1] = 3 ¦ $x[0] = 0 ¦ $x[1] += 1 ¦ $x[3] += 1 ¦ del $x[1] ¦ $x.pop(2)
$x.pop(1, None)
$x.popitem() ¦ $x.clear() ¦ $x.setdefault(3, 4) ¦ $x.setdefault(3, 5) ¦ $x.update({1: 3})
$x |= {3: 0}
$x[3] = $x.get(3, 0) + 1 ¦ if 3 not in $x: $x[3] = len($x) ¦ $x[3] = $x.pop(1)
$x[1] = 0; $x[2] = 3
operator.delitem($x, 2) ¦ list(map($x.pop, (1,))) ¦ $x[1], $x[2] = $x[2], $x[1]
"""
MAPPING_BALANCED = """
$x[3] = 3; del $x[3] ¦ $x[1] += 1 ¦ $x[2] += 1; $x[1] -= 1 ¦ $x[1] += 1; $x[1] -= 1
"""


def sequence(makers, writes, reads):
    return kind(
        makers, SEQUENCE_WRITES + writes, ITERABLE + SHOWN + SEQUENCE + reads, SEQUENCE_BALANCED
    )


def mapping(makers, writes="", reads=""):
    return kind(
        makers, MAPPING_WRITES + writes, ITERABLE + SHOWN + MAPPING + reads, MAPPING_BALANCED
    )


LIST = sequence("[1, 2] ¦ [1, 2] ¦ [2, 1]", LIST_WRITES, LIST_READS + UNPACKING)
DICT = mapping(
    "{1: 1, 2: 2} ¦ {1: 1, 2: 2} ¦ Table({1: 1, 2: 2}) ¦ Lenient({1: 1, 2: 2})",
    reads=DICT_READS
    + "$x | {0: 0} ¦ sorted($x.keys() - {1}) ¦ copy.deepcopy($x) ¦ repr($x.items())",
)
KINDS = [
    LIST,
    LIST,
    sequence("Items([1, 2])", LIST_WRITES, LIST_READS),
    DICT,
    DICT,
    sequence(
        "collections.deque([1, 2]) ¦ collections.deque([1, 2], 2)",
        "$x.appendleft(0) ¦ $x.popleft() ¦ $x.rotate() ¦ $x.extendleft([3]) ¦ $x += [3]",
        "$x == collections.deque([1, 2]) ¦ $x + collections.deque([0])",
    ),
    sequence(
        "bytearray([1, 2])",
        "$x += b'a' ¦ $x[:] = b'' ¦ $x[:1] = b'ab' ¦ del $x[:1]",
        """$x == b"" ¦ $x != b"\\1\\2" ¦ b"\\1\\2" == $x ¦ $x.decode() ¦ $x.hex() ¦ b"" + $x
        $x[:1]
        b"".join([$x]) ¦ b"%s" % $x ¦ b"\\1\\2".startswith($x) ¦ $x in b"\\1\\2" ¦ $x.find(2)
        str($x, "ascii") ¦ io.BytesIO($x).read() ¦ b"\\1" < $x < b"\\2\"""",
    ),
    mapping(
        "collections.defaultdict(int, {1: 1, 2: 2})",
        "$x[4] ¦ $x.default_factory = None ¦ $x.default_factory = float; $x[3]",
        DICT_READS + "$x.default_factory is int",
    ),
    mapping(
        "collections.OrderedDict({1: 1, 2: 2})",
        "$x.move_to_end(1) ¦ $x.move_to_end(2, last=False) ¦ $x.popitem(last=False)",
        "next(reversed($x), None)",
    ),
    mapping(
        "collections.Counter({1: 1, 2: 2})",
        "$x.update([1]) ¦ $x.subtract([1])",
        "$x.most_common() ¦ +$x",
    ),
    kind(
        "collections.UserDict({1: 1, 2: 2}) ¦ collections.ChainMap({1: 1, 2: 2})",
        MAPPING_WRITES,
        "$x[1] ¦ $x.get(1) ¦ $x.get(3) ¦ 1 in $x ¦ len($x) ¦ [a for a in $x] ¦ $x.copy()",
        MAPPING_BALANCED,
    ),
    kind(
        "{1, 2} ¦ set([2, 1])",
        """$x.add(3) ¦ $x.add(0) ¦ $x.discard(1) ¦ $x.remove(2) ¦ $x.pop() ¦ $x.clear() ¦ $x |= {3}
        $x -= {1} ¦ $x &= {2} ¦ $x ^= {1} ¦ $x.update([3]) ¦ $x.add(len($x) + 1)
        if 3 not in $x: $x.add(3); $r = "mine" ¦ $x.discard(2); $x.add(0)""",
        ITERABLE
        + SHOWN
        + """$x == {1, 2} ¦ $x <= {1, 2} ¦ {1} < $x ¦ sorted($x | {0}) ¦ sorted($x & {1, 3})
        sorted({1, 3} - $x) ¦ sorted($x ^ {1}) ¦ $x.isdisjoint({3}) ¦ {1, 3}.issubset($x)
        $x in {frozenset({1, 2})} ¦ list(filter($x.__contains__, (1, 3)))""",
        "$x.add(3); $x.remove(3) ¦ $x.add(4) ¦ $x ^= {1}; $x ^= {1}",
    ),
]
