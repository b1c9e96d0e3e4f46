# A subclass of int whose sum depends on the order.
# expect: varies
import threading


class Digits(int):
    def __add__(self, other):
        return Digits(int(self) * 2 + int(other))


total = Digits(0)
lock = threading.Lock()


def add(amount):
    global total
    for _ in range(5):
        with lock:
            total += amount


threads = [threading.Thread(target=target) for target in (lambda: add(0), lambda: add(1))]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
print(total)
