# expect: safe
import queue
import threading

jobs = queue.Queue(1)
done = []


def work():
    try:
        while True:
            done.append(jobs.get())
    except queue.ShutDown:
        assert done == [0, 1, 2]


threading.Thread(target=work).start()
for n in range(3):
    jobs.put(n)
jobs.shutdown()
