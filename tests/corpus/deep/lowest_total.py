# expect: fails
# raises: AssertionError
# preemptions: 4
# Two threads of ten increments can end at 2, with four switches in just the right places.
import threading

counter = 0


def work():
    global counter
    for _ in range(10):
        counter += 1


threads = [threading.Thread(target=work) for _ in range(2)]
for t in threads:
    t.start()
for t in threads:
    t.join()
assert counter > 2
