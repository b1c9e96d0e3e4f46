# Philosophers who all take the left fork first, and sleep at random.
# expect: deadlock | timing
import random
import threading
import time

N = 5
forks = [threading.Lock() for _ in range(N)]

def philosopher(i):
    left, right = forks[i], forks[(i + 1) % N]
    for meal in range(3):
        print(f"Philosopher {i} is thinking")
        time.sleep(random.uniform(1, 3))
        with left:
            with right:
                print(f"Philosopher {i} is eating")
                time.sleep(random.uniform(1, 3))

threads = [threading.Thread(target=philosopher, args=(i,)) for i in range(N)]
for t in threads: t.start()
for t in threads: t.join()
