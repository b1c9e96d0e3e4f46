# A pool that nothing refers to any more ends its workers.
# expect: safe
import threading
from concurrent.futures import ThreadPoolExecutor

pool = ThreadPoolExecutor(1)
worker = pool.submit(threading.current_thread).result()
del pool
worker.join()
