# A helper is called once with a lock, and once without.
# expect: fails
# pattern: lost-update
import threading

lock = threading.Lock()
total = 0


def bump():
    global total
    total += 1


def careful():
    with lock:
        bump()


def careless():
    bump()


threads = [threading.Thread(target=f) for f in (careful, careless)]
for t in threads:
    t.start()
for t in threads:
    t.join()
assert total == 2
