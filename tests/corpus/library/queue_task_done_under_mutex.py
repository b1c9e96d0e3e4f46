# Calls task_done while holding the mutex that it needs.
# expect: deadlock
import queue

jobs = queue.Queue()
jobs.put("job")
with jobs.mutex:
    jobs.task_done()
