# Philosophers who each take the left fork first, for ever.
# expect: deadlock
import random
import threading
import time

N = 5
forks = [threading.Lock() for _ in range(N)]

def philosopher(i):
    left, right = forks[i], forks[(i + 1) % N]
    while True:
        print(f"Philosopher {i} is thinking")
        pass
        with left:
            with right:
                print(f"Philosopher {i} is eating")
                pass

threads = [threading.Thread(target=philosopher, args=(i,)) for i in range(N)]
for t in threads: t.start()
for t in threads: t.join()
