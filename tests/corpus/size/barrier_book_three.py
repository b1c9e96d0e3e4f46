# Three threads meet once at a barrier that is built from semaphores.
# expect: safe
import threading

n = 3
count = 0
mutex = threading.Semaphore(1)
barrier = threading.Semaphore(0)
arrived = []

def worker(i):
    global count
    arrived.append(i)
    mutex.acquire()
    count += 1
    mutex.release()
    if count == n:
        barrier.release()
    barrier.acquire()
    barrier.release()
    assert len(arrived) == n

threads = [threading.Thread(target=worker, args=(i,)) for i in range(n)]
for t in threads: t.start()
for t in threads: t.join()
