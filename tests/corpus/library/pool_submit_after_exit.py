# expect: fails
# raises: RuntimeError
# Pools close when the main thread ends, though other threads go on.
import threading
from concurrent.futures import ThreadPoolExecutor

pool = ThreadPoolExecutor(1)
threading.Thread(target=pool.submit, args=(abs, 1)).start()
