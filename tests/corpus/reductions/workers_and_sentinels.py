# Three workers add up ten jobs, and stop at a sentinel each.
# expect: safe
import queue
import threading

jobs, lock, total = queue.Queue(), threading.Lock(), 0


def work():
    global total
    while True:
        job = jobs.get()
        if job is None:
            break
        with lock:
            total += job


def feed():
    for job in [*range(10), None, None, None]:
        jobs.put(job)


threads = [threading.Thread(target=target) for target in (feed, work, work, work)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
print(total)
