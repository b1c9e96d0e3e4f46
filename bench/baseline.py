"""Time frontrun's exhaustive search of four programs of tests/corpus/counts, and print JSON.

Run it as `frontrun python baseline.py`. Detection of I/O is off, which makes frontrun faster.
"""

import json
import threading
import time
from collections.abc import Callable

import frontrun


class Shared:
    def __init__(self) -> None:
        self.x = 0


class Locked(Shared):
    def __init__(self) -> None:
        super().__init__()
        self.lock = threading.Lock()


def read(shared: Shared) -> int:
    return shared.x


def write(shared: Shared) -> None:
    shared.x = 1


def add_under_lock(shared: Locked) -> None:
    with shared.lock:
        shared.x += 1


def add_three_times(shared: Shared) -> None:
    for _ in range(3):
        shared.x += 1


def explore(setup: type[Shared], workers: list[Callable[..., object]]) -> dict[str, float]:
    began = time.perf_counter()
    result = frontrun.explore(
        setup=setup,
        workers=workers,
        invariant=lambda shared: shared.x > 0,
        preemption_bound=None,
        stop_on_first=False,
        reproduce_on_failure=0,
        detect_io=False,
    )
    if not result.property_holds:
        raise SystemExit("frontrun reported a bug in a correct program")
    return {"seconds": time.perf_counter() - began, "runs": result.num_explored}


if __name__ == "__main__":
    explore(Shared, [write] * 2)  # Its first call pays for imports.
    timings = {
        "readers_8": explore(Shared, [write] + [read] * 8),
        "writers_5": explore(Shared, [write] * 5),
        "one_lock_5": explore(Locked, [add_under_lock] * 5),
        "increments_2x3": explore(Shared, [add_three_times] * 2),
    }
    print(json.dumps(timings))
