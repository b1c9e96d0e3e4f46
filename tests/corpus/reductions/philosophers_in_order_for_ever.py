# Five philosophers take the lower fork first, for ever.
# expect: safe
import threading
import time

forks = [threading.Lock() for _ in range(5)]


def dine(seat):
    low, high = sorted((seat, (seat + 1) % 5))
    while True:
        time.sleep(0.1)
        with forks[low], forks[high]:
            print(seat, "eats")


for seat in range(5):
    threading.Thread(target=dine, args=(seat,)).start()
