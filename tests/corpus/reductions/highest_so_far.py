# Four threads keep the highest of their numbers.
# expect: safe
import threading

best, lock = 0, threading.Lock()


def work(step):
    global best
    for number in range(0, 6 * step, step):
        with lock:
            if number > best:
                best = number


threads = [
    threading.Thread(target=target)
    for target in (lambda: work(2), lambda: work(3), lambda: work(5), lambda: work(7))
]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
print(best)
