# expect: fails
# raises: AssertionError
# preemptions: 1
# Only the 137th of 300 turns leaves the pair out of step.
import threading

lock = threading.Lock()
pair = [0, 0]


def update():
    for turn in range(300):
        if turn == 137:
            pair[0] += 1
            pair[1] += 1
            continue
        with lock:
            pair[0] += 1
            pair[1] += 1


def audit():
    for _ in range(20):
        with lock:
            assert pair[0] == pair[1]


threads = [threading.Thread(target=f) for f in (update, audit)]
for t in threads:
    t.start()
for t in threads:
    t.join()
