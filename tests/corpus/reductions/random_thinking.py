# Four philosophers think for random times, and eat twice.
# expect: safe
import random
import threading
import time

forks = [threading.Lock() for _ in range(4)]


def dine(seat):
    low, high = sorted((seat, (seat + 1) % 4))
    for _ in range(2):
        time.sleep(random.uniform(0.1, 0.5))
        with forks[low], forks[high]:
            print(seat, "eats")
            time.sleep(random.random())


threads = [
    threading.Thread(target=target)
    for target in (lambda: dine(0), lambda: dine(1), lambda: dine(2), lambda: dine(3))
]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
