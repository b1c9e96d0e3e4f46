from __future__ import annotations

from dataclasses import dataclass, field
from typing import ClassVar

sizes = [1]


def typed(a: sizes[0] + 1, b: missing.name = 2) -> list[Node]:
    return a


@dataclass
class Node:
    made: ClassVar[int] = 0
    children: list[Node] = field(default_factory=list)


print(typed.__annotations__, Node.__annotations__, Node([Node()]))
