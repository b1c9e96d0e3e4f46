# expect: inconclusive
# CPython can begin the second job before it has delivered the first result.
import threading
from multiprocessing.pool import ThreadPool

began = threading.Event()
with ThreadPool(1) as pool:
    first = pool.apply_async(abs, (1,))
    second = pool.apply_async(began.set)
    began.wait()
    assert first.ready()
    second.get()
