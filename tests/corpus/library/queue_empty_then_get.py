# expect: deadlock
import queue
import threading

jobs = queue.Queue()
jobs.put("only")


def work():
    if not jobs.empty():
        jobs.get()


for _ in range(2):
    threading.Thread(target=work).start()
