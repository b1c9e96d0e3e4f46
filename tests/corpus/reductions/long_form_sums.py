# Four threads each write `total = total + 1` a thousand times, with acquire and release.
# expect: safe
import threading

total, lock = 0, threading.Lock()


def work():
    global total
    for _ in range(1000):
        lock.acquire()
        try:
            total = total + 1
        finally:
            lock.release()


threads = [threading.Thread(target=target) for target in (work, work, work, work)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
print(total)
