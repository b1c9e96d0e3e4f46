# A consumer peeks under the queue's own condition, and then takes the item.
# expect: safe
import queue
import threading

jobs = queue.Queue()
threading.Thread(target=jobs.put, args=("job",)).start()
with jobs.not_empty:
    while not jobs.queue:
        jobs.not_empty.wait()
    first = jobs.queue[0]
assert jobs.get_nowait() == first
