# expect: safe
# One thread runs every callback, so they need no lock.
from multiprocessing.pool import ThreadPool

total = 0


def count(amount):
    global total
    total += amount


pool = ThreadPool(2)
for number in (-1, -2):
    pool.apply_async(abs, (number,), callback=count)
pool.close()
pool.join()
assert total == 3
