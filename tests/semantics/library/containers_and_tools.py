import abc
import bisect
import collections
import collections.abc
import copy
import dataclasses
import enum
import functools
import graphlib
import heapq
import importlib
import inspect
import io
import json
import operator
import os
import pprint
import re
import string
import textwrap
import types
import typing
import weakref

heap = [5, 1, 4, 1, 9, 2]
heapq.heapify(heap)
heapq.heappush(heap, 0)
print(heapq.heappop(heap), heapq.heapreplace(heap, 7), heapq.heappushpop(heap, 3), heap)
heapq.heapify_max(heap)
print(heapq.heappop_max(heap), heap, heapq.nsmallest(2, heap), list(heapq.merge([1, 3], [2])))
ordered = [1, 2, 2, 4]
bisect.insort(ordered, 3)
print(ordered, bisect.bisect_left(ordered, 2), bisect.bisect(ordered, 4, key=lambda n: n * 2))


@functools.lru_cache(maxsize=2)
def square(n, scale=1):
    return n * n * scale


print([square(n) for n in (1, 2, 1, 3, 2, 1)], square(1, scale=2), square.cache_info())
square.cache_clear()
print(square.cache_info(), square.__name__, functools.reduce(operator.mul, ordered))


@functools.singledispatch
def kind(value):
    return "thing"


kind.register(int, lambda value: "number")
print(kind(True), kind("a"), functools.partial(max, 1)(2))
print(collections.Counter("banana").most_common(2), collections.deque("abc", 2))
print(collections.OrderedDict(a=1), collections.ChainMap({"a": 1}, {"b": 2})["b"])
print(collections.namedtuple("Pair", "left right")(1, 2), isinstance({}, collections.abc.Mapping))


@dataclasses.dataclass(order=True, frozen=True, slots=True)
class Job:
    priority: int
    tags: list[str] = dataclasses.field(default_factory=list, compare=False)


job = Job(2, ["a"])
print(job, job > Job(1), dataclasses.asdict(job), dataclasses.replace(job, priority=3))
print(copy.deepcopy(job).tags is job.tags, copy.copy(job).tags is job.tags)


class Access(enum.Flag):
    READ = enum.auto()
    WRITE = enum.auto()


class Shape(abc.ABC):
    @abc.abstractmethod
    def area(self): ...


class Sized(typing.Protocol):
    def size(self) -> typing.Optional[int]: ...


class Stack(typing.Generic[typing.TypeVar("T")]):
    pass


try:
    Shape()
except TypeError as error:
    print(str(error).partition("class ")[2])
print(Access.READ | Access.WRITE, list(Access), typing.get_type_hints(Sized.size), Stack[int])
text = json.dumps({"a": [1, 2.5, None], "é": True}, sort_keys=True)
print(text, json.loads(text), json.dumps([{}], indent=1))
print(re.sub(r"(\w)(\d)", r"\2\1", "a1 b2"), re.findall("A.", "ab ac", re.I | re.M))
print(string.Template("$a!").substitute(a=1), textwrap.fill("one two three", 8))
pprint.pprint({"b": list(range(3)), "a": types.SimpleNamespace(x=1)}, width=24)
print(list(graphlib.TopologicalSorter({"b": "a"}).static_order()), inspect.signature(square))
buffer = io.StringIO()
print("kept", file=buffer)
os.environ["PHOTOFINISH_TEST"] = "1"
print(repr(buffer.getvalue()), os.getenv("PHOTOFINISH_TEST"), os.path.join("a", "b"))
print(importlib.import_module("os.path").basename("a/b"), os.path.exists("/no/such/file"))
stack = Stack()
table = weakref.WeakValueDictionary(stack=stack)
print(len(table), weakref.ref(stack)() is stack, "é".encode(), b"\xe9".decode("latin-1"))
