# expect: fails
# raises: AssertionError
# Only strict alternation of two threads reaches the largest value.
import threading

i = j = 1


def left():
    global i
    for _ in range(6):
        i += j


def right():
    global j
    for _ in range(6):
        j += i


threads = [threading.Thread(target=f) for f in (left, right)]
for t in threads:
    t.start()
for t in threads:
    t.join()
assert max(i, j) < 377
