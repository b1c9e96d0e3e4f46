"""The heap operations. Each is one step, and another after any `__lt__` that took steps."""

from __future__ import annotations

from _photofinish import compares, read, steps_taken, write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "heapify",
    "heapify_max",
    "heappop",
    "heappop_max",
    "heappush",
    "heappush_max",
    "heappushpop",
    "heappushpop_max",
    "heapreplace",
    "heapreplace_max",
]


class _Operation:
    """One of the operations, on heaps with the smallest or the largest item on top."""

    def __init__(self, name: str, within_step: bool = False) -> None:
        self.name = name
        self.largest_first = name.endswith("_max")
        self.within_step = within_step

    def begin(self, heap: list[Any], item: object = None) -> None:
        if not isinstance(heap, list):
            kind = type(heap).__name__
            raise TypeError(f"{self.name}() argument 1 must be list, not {kind}")
        if not self.within_step:
            write(heap, self.name, item)

    def precedes(self, heap: list[Any], first: Any, second: Any) -> bool:
        if self.within_step:
            read(first, second)
        else:
            compares(first, second)
        size, steps = len(heap), steps_taken()
        answer = bool(second < first if self.largest_first else first < second)
        if steps_taken() != steps and not self.within_step:
            write(heap, self.name)
            compares(first, second)
        if len(heap) != size:
            raise RuntimeError("list changed size during iteration")
        return answer

    def rise(self, heap: list[Any], at: int, top: int) -> None:
        while at > top:
            parent = (at - 1) >> 1
            if not self.precedes(heap, heap[at], heap[parent]):
                return
            heap[at], heap[parent] = heap[parent], heap[at]
            at = parent

    def sink(self, heap: list[Any], top: int) -> None:
        """To a leaf and back up, as CPython does, so that equal items end where they do there."""
        at, size = top, len(heap)
        while (child := 2 * at + 1) < size:
            if child + 1 < size and not self.precedes(heap, heap[child], heap[child + 1]):
                child += 1
            heap[at], heap[child] = heap[child], heap[at]
            at = child
        self.rise(heap, at, top)

    def exchange_top(self, heap: list[Any], item: object) -> Any:
        if not heap:
            raise IndexError("index out of range")
        top, heap[0] = heap[0], item
        self.sink(heap, 0)
        return top

    def push(self, heap: list[Any], item: object, /) -> None:
        self.begin(heap, item)
        list.append(heap, item)
        self.rise(heap, len(heap) - 1, 0)

    def pop(self, heap: list[Any], /) -> Any:
        self.begin(heap)
        if not heap:
            raise IndexError("index out of range")
        last = list.pop(heap)
        return self.exchange_top(heap, last) if heap else last

    def replace(self, heap: list[Any], item: object, /) -> Any:
        self.begin(heap, item)
        return self.exchange_top(heap, item)

    def push_pop(self, heap: list[Any], item: object, /) -> Any:
        self.begin(heap, item)
        if heap and self.precedes(heap, heap[0], item):
            return self.exchange_top(heap, item)
        return item

    def arrange(self, heap: list[Any], /) -> None:
        self.begin(heap)
        for at in reversed(range(len(heap) // 2)):
            self.sink(heap, at)


heapify = _Operation("heapify").arrange
heapify_max = _Operation("heapify_max").arrange
heappop = _Operation("heappop").pop
heappop_max = _Operation("heappop_max").pop
heappush = _Operation("heappush").push
heappush_max = _Operation("heappush_max").push
heappushpop = _Operation("heappushpop").push_pop
heappushpop_max = _Operation("heappushpop_max").push_pop
heapreplace = _Operation("heapreplace").replace
heapreplace_max = _Operation("heapreplace_max").replace

push_within_step = _Operation("heappush", within_step=True).push
pop_within_step = _Operation("heappop", within_step=True).pop
