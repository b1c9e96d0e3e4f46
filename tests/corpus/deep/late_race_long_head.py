# expect: fails
# raises: AssertionError
# preemptions: 1
# A race at the end follows far more orders than can be tried, and more come after it.
import threading

lock = threading.Lock()
done = reports = 0


def count():
    global done
    for _ in range(100):
        with lock:
            done += 1


def work():
    global reports
    count()
    reports += 1
    count()


threads = [threading.Thread(target=work) for _ in range(4)]
for t in threads:
    t.start()
for t in threads:
    t.join()
assert reports == 4
