# expect: fails
# raises: AssertionError
# preemptions: 1
# A race at the start is followed by far more orders than can be tried.
import threading

lock = threading.Lock()
tables = []
done = 0


def work():
    global done
    if not tables:
        tables.append({})
    for _ in range(200):
        with lock:
            done += 1


threads = [threading.Thread(target=work) for _ in range(6)]
for t in threads:
    t.start()
for t in threads:
    t.join()
assert len(tables) == 1
