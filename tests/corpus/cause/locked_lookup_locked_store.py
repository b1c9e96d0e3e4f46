# A cache holds its lock for the lookup, and again for the store.
# expect: fails
# pattern: check-then-act
import threading

lock = threading.Lock()
calls = []


class Cache:
    def __init__(self):
        self.data = {}

    def __getitem__(self, key):
        return self.data[key]

    def __setitem__(self, key, value):
        self.data[key] = value


cache = Cache()


def load(key):
    try:
        with lock:
            return cache[key]
    except KeyError:
        pass
    calls.append(key)
    with lock:
        cache[key] = key * key


threads = [threading.Thread(target=load, args=(7,)) for _ in range(2)]
for t in threads: t.start()
for t in threads: t.join()
assert calls == [7], calls
