# expect: timing
# A sleep stands in for a join, after more orders than can be tried.
import threading
import time

lock = threading.Lock()
done = 0
settings = {}


def count():
    global done
    for _ in range(10):
        with lock:
            done += 1


def load():
    time.sleep(0.1)
    settings["port"] = 80


def serve():
    time.sleep(0.5)
    print(settings["port"])


threads = [threading.Thread(target=f) for f in (count, count, count, count, load, serve)]
for t in threads:
    t.start()
for t in threads:
    t.join()
