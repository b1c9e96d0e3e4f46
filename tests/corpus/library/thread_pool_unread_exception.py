# expect: fails
# raises: ValueError
from multiprocessing.pool import ThreadPool

pool = ThreadPool(1)
pool.apply_async(int, ("seven",))
pool.close()
pool.join()
