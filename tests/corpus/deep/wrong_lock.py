# expect: fails
# raises: AssertionError
# preemptions: 1
# One thread among twenty guards the total with another lock.
import threading

right, wrong = threading.Lock(), threading.Lock()
total = 0


def add_and_check():
    global total
    with wrong:
        before = total
        total += 1
        assert total == before + 1


def add():
    global total
    with right:
        total += 1


threads = [threading.Thread(target=f) for f in [add_and_check] + [add] * 20]
for t in threads:
    t.start()
for t in threads:
    t.join()
