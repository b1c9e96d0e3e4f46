# Polite philosophers put the left fork back if the right one is taken.
# expect: hang
import threading

N = 3
forks = [threading.Lock() for _ in range(N)]

def philosopher(i):
    left, right = forks[i], forks[(i + 1) % N]
    while True:
        left.acquire()
        if right.acquire(blocking=False):
            break
        left.release()      # be polite and try again
    print(f"Philosopher {i} eats")
    right.release()
    left.release()

threads = [threading.Thread(target=philosopher, args=(i,)) for i in range(N)]
for t in threads: t.start()
for t in threads: t.join()
