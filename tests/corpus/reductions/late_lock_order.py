# One turn in many takes two locks the other way round.
# expect: deadlock
import threading

a, b = threading.Lock(), threading.Lock()
total = 0


def work(odd):
    global total
    for turn in range(60):
        first, second = (b, a) if turn == odd else (a, b)
        with first, second:
            total += 1


threads = [threading.Thread(target=target) for target in (lambda: work(41), lambda: work(-1))]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
