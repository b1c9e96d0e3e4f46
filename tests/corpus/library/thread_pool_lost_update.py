# expect: fails
# raises: AssertionError
# variable: total
from multiprocessing.pool import ThreadPool

total = 0


def add(amount):
    global total
    total += amount


with ThreadPool(2) as pool:
    pool.map(add, [1, 2, 3])
assert total == 6
