# expect: fails
# raises: RuntimeError
# Reading the deque inside a queue races with a put.
import queue
import threading

jobs = queue.Queue()
threading.Thread(target=jobs.put, args=(1,)).start()
print(list(jobs.queue))
