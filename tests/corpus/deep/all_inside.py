# expect: fails
# raises: AssertionError
# preemptions: 4
# The room only overflows if five threads are past the check at once.
import threading

inside = []


def enter(name):
    if len(inside) < 4:
        inside.append(name)


threads = [threading.Thread(target=enter, args=(n,)) for n in range(8)]
for t in threads:
    t.start()
for t in threads:
    t.join()
assert len(inside) < 8
