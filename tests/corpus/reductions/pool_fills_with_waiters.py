# Two tasks can take both workers and wait for a third.
# expect: deadlock
import threading
from concurrent.futures import ThreadPoolExecutor

ready = threading.Event()
pool = ThreadPoolExecutor(2)
helper = threading.Thread(target=lambda: pool.submit(ready.set))
helper.start()
waits = [pool.submit(ready.wait) for _ in range(2)]
helper.join()
pool.shutdown()
