import itertools


def rows():
    for number in range(3):
        print("made", number)
        yield number


first, second = itertools.tee(rows())
print(next(first), next(first), next(second))
third, fourth = itertools.tee(second)
print(list(third), list(second), list(fourth), list(first), list(first))
print(itertools.tee([], 0), type(first).__name__, iter(first) is first)
for arguments in ([], -1), (1,), ([], "2"):
    try:
        itertools.tee(*arguments)
    except (TypeError, ValueError) as error:
        print(type(error).__name__)


def again():
    yield next(other)


one, other = itertools.tee(again())
try:
    next(one)
except RuntimeError as error:
    print(error)
