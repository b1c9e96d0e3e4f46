# Drops a pool, and joins its worker.
# expect: safe
import threading
from concurrent.futures import ThreadPoolExecutor

pool = ThreadPoolExecutor(1)
worker = pool.submit(threading.current_thread).result()
del pool
worker.join()
