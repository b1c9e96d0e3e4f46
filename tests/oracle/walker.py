"""The stand-ins that the walked form hands to built-ins: see `walking`."""

import collections
import itertools
import operator
import types

from oracle.atomicity import WALKS

NESTING = (list, dict, set, tuple, collections.deque, bytearray)
UNCHANGING = (tuple, str, bytes, range, frozenset, int, types.GeneratorType, types.NoneType)


def column(value):
    """The table's name for this kind of container."""
    kind = type(value)
    if kind in (list, dict, collections.OrderedDict):
        return kind.__name__
    if issubclass(kind, (list, dict)):
        return "list subclass" if issubclass(kind, list) else "dict subclass"
    return "dict_values" if kind.__name__ == "odict_values" else kind.__name__


class Walker:
    """What the walked form calls. Each method gives its last argument, or a stand-in for it."""

    def __init__(self, run):
        self.run = run
        self.void = False

    def pause(self):
        if len(self.run.threads) > 1:
            self.run.pause("walk")

    def items(self, row, value):
        takes_pairs = row in ("collections.Counter(x)", "collections.OrderedDict(x)")
        if isinstance(value, UNCHANGING) or (takes_pairs and is_mapping(value)):
            return value
        # Built-ins have fast paths only for the kinds in the table, and iterate over all others.
        fast = type(value).__name__ != "odict_values" and not WALKS.get((row, column(value)), True)
        return value if fast else Paced(self, value)

    def searched(self, row, value):
        kind = type(value)
        walks = WALKS.get((row, column(value))) or kind is tuple or hasattr(kind, "__next__")
        return Paced(self, value) if walks else value

    def probed(self, value):
        return PacedSequence(self, value)

    def mapping(self, row, value):
        if not is_mapping(value):
            return self.items(row, value)
        return PacedMapping(self, value) if WALKS.get((row, column(value)), True) else value

    def calls(self, function):
        if function is None:
            return None

        def call(*arguments):
            self.pause()
            return function(*arguments)

        return call

    def copied(self, row, value):
        """A private copy, read in the same pieces as `row` reads the original."""
        kind = type(value)
        if WALKS.get((row, column(value))):
            if kind is collections.OrderedDict:
                return kind(dict(PacedMapping(self, value)))
            items = [self.copied(row, item) for item in Paced(self, value)]
            return kind(items, value.maxlen) if kind is collections.deque else items
        if kind not in NESTING:
            return value
        self.pause()
        if kind is dict:
            return {key: self.copied(row, item) for key, item in value.copy().items()}
        if kind in (list, tuple):
            return kind([self.copied(row, item) for item in value[:]])
        # A set's copy can have another order.
        return value

    def equal(self, left, right):
        """`left == right`, where only `left` is walked."""
        if type(left) is type(right) is collections.deque:
            self.pause()
            pairs = itertools.zip_longest(Paced(self, left), right)
            return len(left) == len(right) and all(a == b for a, b in pairs)
        if type(left) in (list, dict, tuple):
            left = self.copied("x == other", left)
        self.pause()
        return left == right


def is_mapping(value):
    return hasattr(type(value), "keys")


class StandIn:
    def __init__(self, walker, value):
        self.walker, self.value = walker, value


class Paced(StandIn):
    def __iter__(self):
        return PacedIterator(self.walker, iter(self.value))

    def index(self, item):
        return operator.indexOf(self, item)

    def count(self, item):
        return operator.countOf(self, item)


class PacedIterator(StandIn):
    def __iter__(self):
        return self

    def __next__(self):
        self.walker.pause()
        return next(self.value)


class PacedItems(StandIn):
    def __getitem__(self, key):
        self.walker.pause()
        return self.value[key]


class PacedMapping(PacedItems):
    def keys(self):
        return Paced(self.walker, self.value.keys())


class PacedSequence(PacedItems):
    def __len__(self):
        return len(self.value)

    def insert(self, index, item):
        self.walker.pause()
        self.value.insert(index, item)
