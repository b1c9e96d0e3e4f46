import contextlib
import sys


class Manager:
    def __init__(self, name, swallow=False):
        self.name, self.swallow = name, swallow

    def __enter__(self):
        print("enter", self.name)
        return self.name, 2

    def __exit__(self, kind, error, trace):
        print("exit", self.name, kind and kind.__name__)
        return self.swallow


slots = {}
with Manager("a", True) as (name, slots["n"]), Manager("b") as whole:
    print(name, slots, whole)
    raise KeyError


def leaving():
    for n in range(3):
        with Manager(n):
            try:
                if n == 0:
                    continue
                return "returned"
            finally:
                print("finally", n)


print(leaving())


@contextlib.contextmanager
def guarded():
    try:
        yield 1
    except ValueError as error:
        print("guarded", error)


with guarded(), contextlib.ExitStack() as stack:
    stack.callback(print, "callback")
    raise ValueError("inside")
try:
    try:
        [][0]
    except IndexError:
        {}["key"]
except (TypeError, KeyError) as error:
    print(repr(error), repr(error.__context__), error.__cause__, sys.exception() is error)
else:
    print("no error")
print(sys.exception())
try:
    try:
        raise ExceptionGroup("all", [ValueError(1), TypeError(2), ExceptionGroup("in", [OSError(3)])])
    except* ValueError as group:
        print("values", group.exceptions)
    except* OSError as group:
        print("system", repr(group))
except ExceptionGroup as rest:
    print("left", rest.exceptions)
for action in (
    lambda: None.field,
    lambda: (1)(),
    lambda: (1)[0],
    lambda: [1]["a"],
    lambda: [a for a, b in [(1,)]],
    lambda: leaving(1),
    lambda: print(**{"sep": 1}),
    lambda: {[]: 1},
    lambda: 1 in 2,
    lambda: [*5],
    lambda: [1].remove(2),
):
    try:
        action()
    except Exception as error:
        print(type(error).__name__)
for n in range(2):
    pass
else:
    print("for else")
while True:
    break
else:
    print("never")
try:
    assert 1 == 2, ["message"]
except AssertionError as error:
    print(error.args, error.__traceback__.tb_lineno)
raise RuntimeError("last") from None
