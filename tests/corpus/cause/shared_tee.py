# Two threads each read one branch of a tee whose source is slow.
# expect: fails
# pattern: none
import itertools
import threading
import time


class Feed:
    def __init__(self):
        self.rows = iter(range(10))

    def __iter__(self):
        return self

    def __next__(self):
        time.sleep(0.01)
        return next(self.rows)


def consume(branch):
    total = 0
    while True:
        row = next(branch, None)
        if row is None:
            break
        total += row
    print(total)


readers = [threading.Thread(target=consume, args=(b,)) for b in itertools.tee(Feed())]
for t in readers:
    t.start()
for t in readers:
    t.join()
