# Five threads deposit through a method that sleeps inside the lock.
# expect: safe
import threading
import time


class Account:
    def __init__(self):
        self.balance = 0
        self.lock = threading.RLock()

    def deposit(self, amount):
        with self.lock:
            balance = self.balance
            time.sleep(0.01)
            self.balance = balance + amount


account = Account()


def work():
    for _ in range(5):
        account.deposit(10)


threads = [threading.Thread(target=target) for target in (work, work, work, work, work)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
assert account.balance == 250
