# expect: deadlock
# preemptions: 1
# All twenty must hold their left fork at once.
import threading

SEATS = 20
forks = [threading.Lock() for _ in range(SEATS)]


def dine(seat):
    for _ in range(3):
        with forks[seat]:
            with forks[(seat + 1) % SEATS]:
                pass


threads = [threading.Thread(target=dine, args=(seat,)) for seat in range(SEATS)]
for t in threads:
    t.start()
for t in threads:
    t.join()
