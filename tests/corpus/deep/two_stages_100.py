# expect: fails
# raises: AssertionError
# preemptions: 1
# One reader among a hundred writers must look between the first writer's two stages.
import threading

first = second = 0
first_lock, second_lock = threading.Lock(), threading.Lock()


def write():
    global first, second
    with first_lock:
        first = 1
    with second_lock:
        second = first + 1


def read():
    with first_lock:
        seen = first
    if seen:
        with second_lock:
            assert second == seen + 1


threads = [threading.Thread(target=f) for f in [write] * 100 + [read]]
for t in threads:
    t.start()
for t in threads:
    t.join()
