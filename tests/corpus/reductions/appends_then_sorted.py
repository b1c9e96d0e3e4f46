# Four threads append under a lock, and the list is sorted.
# expect: safe
import threading

found, lock = [], threading.Lock()


def work(first):
    for number in range(first, first + 2):
        with lock:
            found.append(number)


threads = [
    threading.Thread(target=target)
    for target in (lambda: work(0), lambda: work(10), lambda: work(20), lambda: work(30))
]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
print(sorted(found))
