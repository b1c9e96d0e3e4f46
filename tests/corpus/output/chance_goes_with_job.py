# A job's random values are the same whichever worker takes it.
# expect: safe
import queue
import random
import threading
from concurrent.futures import ThreadPoolExecutor

with ThreadPoolExecutor(2) as pool:
    print(list(pool.map(lambda job: random.random(), range(3))))

jobs = queue.Queue()
for job in "ab":
    jobs.put(job)
for _ in range(2):
    threading.Thread(target=lambda: print(jobs.get(), random.random())).start()
