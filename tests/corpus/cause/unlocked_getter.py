# A getter takes no lock, while an update of two steps does.
# expect: fails
# pattern: torn-read
import threading


class Account:
    def __init__(self):
        self._lock = threading.Lock()
        self.balance = 100

    def charge(self):
        with self._lock:
            self.balance -= 30
            self.balance += 30  # the refund

    def peek(self):
        return self.balance


account = Account()


def audit():
    assert account.peek() == 100


threads = [threading.Thread(target=f) for f in (account.charge, audit)]
for t in threads:
    t.start()
for t in threads:
    t.join()
