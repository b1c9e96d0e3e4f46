# expect: deadlock
# Producers and consumers share one condition, and notify() can wake the wrong side.
import threading

changed = threading.Condition()
buffer = []


def produce():
    for n in range(6):
        with changed:
            while len(buffer) == 2:
                changed.wait()
            buffer.append(n)
            changed.notify()


def consume():
    for _ in range(4):
        with changed:
            while not buffer:
                changed.wait()
            buffer.pop()
            changed.notify()


threads = [threading.Thread(target=f) for f in [produce] * 2 + [consume] * 3]
for t in threads:
    t.start()
for t in threads:
    t.join()
