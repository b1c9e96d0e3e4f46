# expect: deadlock
# preemptions: 1
# One of many transfers takes its locks the other way round.
import threading

locks = [threading.Lock() for _ in range(4)]
balances = [100] * 4


def transfer(source, target):
    with locks[source], locks[target]:
        balances[source] -= 1
        balances[target] += 1


def clerk(n):
    for turn in range(20):
        if (n, turn) == (3, 11):
            transfer(3, 2)
        else:
            transfer(turn % 3, turn % 3 + 1)


threads = [threading.Thread(target=clerk, args=(n,)) for n in range(5)]
for t in threads:
    t.start()
for t in threads:
    t.join()
