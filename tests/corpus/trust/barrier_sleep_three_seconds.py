# A barrier that is only a sleep of three seconds.
# expect: timing
import threading, time, sys
class MyBarrier:
    def __init__(self, n):
        self.n, self.count = n, 0
        self.mutex, self.gate = threading.Semaphore(1), threading.Semaphore(0)
    def wait(self):
        time.sleep(3)

import threading
N = 3
b = MyBarrier(N)
arrived = [False] * N
def worker(i):
    arrived[i] = True
    b.wait()
    assert all(arrived), "passed before everyone arrived"
ts = [threading.Thread(target=worker, args=(i,)) for i in range(N)]
for t in ts: t.start()
for t in ts: t.join()
