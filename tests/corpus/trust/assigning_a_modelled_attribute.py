# A pool is given a bounded work queue.
# expect: safe
import queue
from concurrent.futures import ThreadPoolExecutor


class BoundedPool(ThreadPoolExecutor):
    def __init__(self, workers, backlog):
        super().__init__(workers)
        self._work_queue = queue.Queue(backlog)


with BoundedPool(1, 2) as pool:
    assert pool.submit(abs, -1).result() == 1
