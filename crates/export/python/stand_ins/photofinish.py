"""`explore`, for one run."""

import threading
import types
from typing import Any


def explore(*, setup: Any, workers: Any, invariant: Any, count: int | None = None) -> Any:
    functions = [workers] * count if count else list(workers)
    state = setup()
    threads = [threading.Thread(target=worker, args=(state,)) for worker in functions]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    if not invariant(state):
        raise AssertionError(f"the invariant is false for {getattr(state, '__dict__', state)!r}")
    return types.SimpleNamespace(property_holds=True, assert_holds=lambda: None)
