"""Finds out by stress whether a built-in can be interrupted inside a container.

A container has two *ends*, each of which is marked or not. A writer moves the mark from one end to
the other and back, always setting the new mark before it clears the old one:

    (mark, -) -> (mark, mark) -> (-, mark) -> (mark, mark) -> ...

So the container is never *bare*, that is, without a mark. An expression that runs at once gives
what it gives for one of those three states. Any other result, or exception, is *torn*.

`max(x)` is torn like this: it reads the first end while the mark is last, and reaches the last end
once the mark has moved to the first. A torn result proves that the expression walks. None in
thousands of tries is only evidence that it does not.
"""

import time
from collections import OrderedDict, deque
from concurrent.futures import ThreadPoolExecutor

from oracle.cores import pin

SIZE = 250
# How often the writer must have moved between two readings before "at once" is believed.
OVERLAPS = 3000
SECONDS = 20


def by_item(container, blank, mark, view=lambda whole: whole):
    """Marks by overwriting an item, which never changes the size."""

    def put(end, marked):
        container[end * (SIZE - 1)] = mark if marked else blank

    return view(container), put


def by_key(container, add, discard):
    """Marks by adding a key. Small ints put the two keys at the two ends of a set's table."""

    def put(end, marked):
        (add if marked else discard)(end * (SIZE - 1))

    put(0, True), put(1, True)
    return container, put


def by_dict_key(container, view=lambda whole: whole):
    add, discard = container.setdefault, lambda key: container.pop(key, None)
    return view(container), by_key(container, add, discard)[1]


def set_of(members):
    return by_key(members, members.add, members.discard)


class ListSubclass(list):
    pass


class DictSubclass(dict):
    pass


def table(kind, value):
    return kind.fromkeys(range(SIZE), value)


def inner_keys(kind):
    return kind.fromkeys(range(1, SIZE - 1))


# Each takes the blank value and the mark, and gives the container and the writer's `put`.
CONTAINERS = {
    "list": lambda b, m: by_item([b] * SIZE, b, m),
    "deque": lambda b, m: by_item(deque([b] * SIZE), b, m),
    "bytearray": lambda b, m: by_item(bytearray([b] * SIZE), b, m),
    "set": lambda b, m: set_of(set(range(SIZE))),
    "dict": lambda b, m: by_dict_key(inner_keys(dict)),
    "dict_keys": lambda b, m: by_dict_key(inner_keys(dict), dict.keys),
    "dict_values": lambda b, m: by_item(table(dict, b), b, m, dict.values),
    "dict_items": lambda b, m: by_item(table(dict, b), b, m, dict.items),
    "OrderedDict": lambda b, m: by_dict_key(inner_keys(OrderedDict)),
    "list subclass": lambda b, m: by_item(ListSubclass([b] * SIZE), b, m),
    "dict subclass": lambda b, m: by_dict_key(inner_keys(DictSubclass)),
}


def attempt(function, *arguments):
    try:
        return function(*arguments)
    except Exception as error:
        return type(error)


def tears(read, make):
    """Whether `read(x, bare)` is ever torn, where `make` is one of CONTAINERS."""
    bare, put = make()
    put(0, False), put(1, False)
    container, put = make()
    put(0, True), put(1, False)
    moves = [(1, True), (0, False), (0, True), (1, False)]
    whole = []
    # Twice round, as the order of a dict's keys depends on the moves before.
    for move in moves * 2:
        put(*move)
        whole.append(attempt(read, container, bare))
    if all(isinstance(result, type) and result is not ValueError for result in whole):
        raise ValueError(f"the expression only ever raises {whole[0].__name__}")

    def write():
        for move in moves:
            put(*move)

    return stress(write, lambda: attempt(read, container, bare) not in whole)


def stress(write, is_torn):
    """Whether `is_torn()` is ever true while another thread calls `write()` again and again."""
    rounds, stop, torn = 0, False, False

    # Left to Linux, short-lived threads stay on their parent's core and hardly ever overlap.
    def writer():
        nonlocal rounds
        pin(0)
        while not stop:
            write()
            rounds += 1

    def reader():
        nonlocal stop, torn
        pin(-1)
        deadline = time.monotonic() + SECONDS
        overlaps = seen = 0
        try:
            while not torn and overlaps < OVERLAPS:
                if time.monotonic() > deadline:
                    raise TimeoutError("the threads hardly overlapped: two free cores are needed")
                torn = is_torn()
                overlaps += rounds != seen
                seen = rounds
        finally:
            stop = True

    with ThreadPoolExecutor(2) as pool:
        for future in [pool.submit(writer), pool.submit(reader)]:
            future.result()
    return torn
