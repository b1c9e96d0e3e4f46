# A worker takes the second job while shutdown is cancelling the first.
# expect: fails
# raises: AssertionError
from concurrent.futures import ThreadPoolExecutor

pool = ThreadPoolExecutor(1)
first, second = pool.submit(int), pool.submit(int)
pool.shutdown(cancel_futures=True)
assert second.cancelled() or not first.cancelled()
