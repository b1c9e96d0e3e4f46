# A thread that only peeks uses up the one notification, and the consumer is never woken.
# expect: deadlock
import queue
import threading

jobs = queue.Queue()


def peek():
    with jobs.not_empty:
        if not jobs.queue:
            jobs.not_empty.wait()


def consume():
    jobs.get()


threading.Thread(target=peek, daemon=True).start()
threading.Thread(target=consume).start()
jobs.put("job")
