# Workers poll a queue with a timeout until an event is set.
# expect: safe
import queue
import threading

jobs, stop, done = queue.Queue(), threading.Event(), []


def work():
    while not stop.is_set():
        try:
            job = jobs.get(timeout=0.1)
        except queue.Empty:
            continue
        done.append(job)
        jobs.task_done()


def boss():
    for job in range(4):
        jobs.put(job)
    jobs.join()
    stop.set()


threads = [threading.Thread(target=target) for target in (boss, work, work)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
print(sorted(done))
