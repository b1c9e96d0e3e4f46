# expect: fails
# raises: AssertionError
# Leaving the block terminates the pool, and does not wait as an executor would.
from multiprocessing.pool import ThreadPool

done = []
with ThreadPool(1) as pool:
    pool.apply_async(done.append, (1,))
assert done == [1]
