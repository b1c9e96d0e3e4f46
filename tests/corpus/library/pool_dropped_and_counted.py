# Counts threads after dropping a pool whose worker it has joined.
# expect: inconclusive
import threading
from concurrent.futures import ThreadPoolExecutor

worker = ThreadPoolExecutor(1).submit(threading.current_thread).result()
worker.join()
assert threading.active_count() == 1
