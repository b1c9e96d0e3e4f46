import enum
from dataclasses import dataclass


class Colour(enum.Enum):
    RED = 1
    BLUE = 2


@dataclass
class Point:
    x: int
    y: int


def describe(value):
    match value:
        case None | True:
            return "singleton"
        case 0 | -1 | 1.5 | "text":
            return "literal"
        case Colour.RED:
            return "red"
        case []:
            return "empty"
        case [Point(0, 0), *others]:
            return f"origin and {len(others)}"
        case [first, *_, last] if first == last:
            return "same ends"
        case (a, (b, c)):
            return f"nested {a + b + c}"
        case {"kind": "move", "to": Point(x=x) as target, **rest}:
            return f"move {x} {target} {rest}"
        case Point(x, y) if x == y:
            return "diagonal"
        case int(n) | float(n):
            return f"number {n}"
        case _:
            return "other"


for value in (
    None,
    -1,
    Colour.RED,
    Colour.BLUE,
    [],
    [Point(0, 0), 1],
    [1, 2, 1],
    (1, [2, 3]),
    {"kind": "move", "to": Point(1, 2), "speed": 3},
    Point(2, 2),
    7,
    "ab",
):
    print(describe(value))
match [1, 2, 3]:
    case [head, *tail]:
        print(head, tail)


def captured():
    match {"a": 1}:
        case {"a": found}:
            return lambda: found


print(captured()())
match Point(1, 2):
    case Point(1, 2, 3):
        pass
