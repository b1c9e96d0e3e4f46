# One task leaves a reentrant lock held, which the next can take on the same worker.
# expect: fails
import threading
from concurrent.futures import ThreadPoolExecutor

lock = threading.RLock()
with ThreadPoolExecutor(2) as pool:
    first = pool.submit(lock.acquire, blocking=False)
    second = pool.submit(lock.acquire, blocking=False)
assert first.result() != second.result()
