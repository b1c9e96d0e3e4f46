# expect: deadlock
# Another thread reads the list, and may find it empty.
from multiprocessing.pool import ThreadPool

batch = [1, 2]
with ThreadPool(1) as pool:
    result = pool.map_async(abs, batch)
    batch.clear()
    print(result.get())
