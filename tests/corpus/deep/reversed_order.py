# expect: fails
# raises: AssertionError
# preemptions: 0
# Twelve threads must finish in just the reverse of the order they were started in.
import threading

order = []


def work(n):
    order.append(n)


threads = [threading.Thread(target=work, args=(n,)) for n in range(12)]
for t in threads:
    t.start()
for t in threads:
    t.join()
assert order != sorted(order, reverse=True)
