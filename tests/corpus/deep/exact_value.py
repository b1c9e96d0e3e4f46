# expect: fails
# raises: AssertionError
# preemptions: 1
# The watcher must look at just one of 200 values.
import threading

level = 0


def fill():
    global level
    for _ in range(200):
        level += 1


def watch():
    assert level != 123


threads = [threading.Thread(target=f) for f in (fill, fill, watch)]
for t in threads:
    t.start()
for t in threads:
    t.join()
