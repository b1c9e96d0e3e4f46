# Two threads can be inside a semaphore of two.
# expect: fails
import threading

seats = threading.Semaphore(2)
total = 0


def work():
    global total
    for _ in range(50):
        with seats:
            total += 1


threads = [threading.Thread(target=target) for target in (work, work)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
assert total == 100
