# Three threads meet at a hand-made barrier that counts them with no lock.
# expect: deadlock
# pattern: lost-update
import threading
class MyBarrier:
    def __init__(self, n):
        self.n, self.count = n, 0
        self.mutex, self.gate = threading.Semaphore(1), threading.Semaphore(0)
    def wait(self):
        self.count += 1
        if self.count == self.n: self.gate.release(self.n)
        self.gate.acquire()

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
