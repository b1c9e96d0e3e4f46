# Two threads fill and empty one entry thousands of times, and never count.
# expect: safe
import threading

cache = {}


def fill():
    for _ in range(3000):
        assert cache.setdefault("key", "value") == "value"


def empty():
    for _ in range(3000):
        assert cache.pop("key", "value") == "value"


threads = [threading.Thread(target=fill), threading.Thread(target=empty)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
