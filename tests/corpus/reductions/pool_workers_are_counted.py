# A pool reuses an idle worker, so the number of threads varies.
# expect: varies
import threading
from concurrent.futures import ThreadPoolExecutor

with ThreadPoolExecutor(3) as pool:
    first, second = pool.submit(int), pool.submit(int)
    first.result(), second.result()
    print(threading.active_count())
