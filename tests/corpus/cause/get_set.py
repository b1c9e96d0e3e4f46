# Two threads add to a value through its locked getter and setter.
# expect: fails
# pattern: lost-update
import threading


class Box:
    def __init__(self):
        self.lock = threading.Lock()
        self._n = 0

    def get(self):
        with self.lock:
            return self._n

    def set(self, n):
        with self.lock:
            self._n = n


def bump(box):
    box.set(box.get() + 1)


shared = Box()
threads = [threading.Thread(target=bump, args=(shared,)) for _ in range(2)]
for t in threads:
    t.start()
for t in threads:
    t.join()
assert shared.get() == 2
