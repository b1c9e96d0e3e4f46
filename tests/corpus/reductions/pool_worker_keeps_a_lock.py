# One task leaves a reentrant lock held. If the second worker is late, the next task holds it too.
# expect: timing
import threading
import time
from concurrent.futures import ThreadPoolExecutor

lock = threading.RLock()


def claim():
    won = lock.acquire(blocking=False)
    time.sleep(0.1)
    return won


with ThreadPoolExecutor(2) as pool:
    first, second = pool.submit(claim), pool.submit(claim)
assert first.result() != second.result()
