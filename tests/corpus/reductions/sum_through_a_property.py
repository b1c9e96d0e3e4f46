# A setter checks a balance that only sums change.
# expect: fails
import threading


class Till:
    def __init__(self):
        self._cash = 3

    @property
    def cash(self):
        return self._cash

    @cash.setter
    def cash(self, value):
        assert value >= 0
        self._cash = value


till, lock = Till(), threading.Lock()


def pay_in():
    for _ in range(20):
        with lock:
            till.cash += 1


def pay_out():
    for _ in range(20):
        with lock:
            till.cash -= 1


threads = [threading.Thread(target=target) for target in (pay_in, pay_out)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
