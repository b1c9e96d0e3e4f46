# A getter and a setter only hand on the sum.
# expect: safe
import threading


class Tally:
    def __init__(self):
        self._fields = {"count": 0}
        self.lock = threading.Lock()

    @property
    def count(self):
        return self._fields["count"]

    @count.setter
    def count(self, value):
        self._fields["count"] = value


tally = Tally()


def add(amount):
    for _ in range(2000):
        with tally.lock:
            tally.count += amount


threads = [threading.Thread(target=lambda: add(2)), threading.Thread(target=lambda: add(-1))]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
assert tally.count == 2000
