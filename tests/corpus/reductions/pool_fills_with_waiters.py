# Two tasks can take both workers and wait for a third.
# expect: timing
import threading
import time
from concurrent.futures import ThreadPoolExecutor

ready = threading.Event()
pool = ThreadPoolExecutor(2)
helper = threading.Thread(target=lambda: pool.submit(ready.set))
helper.start()
time.sleep(0.1)
waits = [pool.submit(ready.wait) for _ in range(2)]
helper.join()
pool.shutdown()
