import itertools


def echo():
    received = []
    try:
        while True:
            try:
                received.append((yield len(received)))
            except ValueError:
                return received
    finally:
        print("closed")


def delegate():
    result = yield from echo()
    yield result


g = delegate()
print(next(g), g.send("a"), g.send("b"), g.throw(ValueError))
g = echo()
next(g)
g.close()
total = 0


def accumulate():
    global total
    total += yield
    yield total


g = accumulate()
next(g)
total = 100
print(g.send(5))
source = [1, 2]
lazy = (n * factor for n in source)
source, factor = [9], 10
print(list(lazy), list(lazy))


class Indexed:
    def __getitem__(self, index):
        return "abc"[index]


print(list(Indexed()), "b" in Indexed(), list(iter([3, 2, 1].pop, 3)))
growing = [1]
for n in growing:
    if n < 4:
        growing.append(n + 1)
print(growing, list(zip(growing, reversed(growing), strict=True)), dict(enumerate("ab", 1)))
print([(k, list(v)) for k, v in itertools.groupby(sorted(growing, key=lambda n: n % 2), lambda n: n % 2)])
print(list(itertools.islice(itertools.chain(map(str, growing), itertools.count()), 6)))


class Pause:
    def __await__(self):
        return (yield "paused")


class Resource:
    async def __aenter__(self):
        return await Pause()

    async def __aexit__(self, *exception):
        print("released")


async def numbers():
    for n in range(2):
        yield n + await Pause()


async def main():
    async with Resource() as value:
        async for n in numbers():
            print(value, n)
    return [n async for n in numbers()], [await Pause() for _ in "a"]


coroutine = main()
try:
    coroutine.send(None)
    while True:
        coroutine.send(10)
except StopIteration as stop:
    print(stop.value)
table = {"a": 1}
for key in table:
    table[key * 2] = 2
