# random.choices picks from a list that a thread shrinks.
# expect: fails
# raises: IndexError
# gil: possible
import random
import threading

ROUNDS = 1
servers = ["a", "b"]


def restart():
    for _ in range(ROUNDS):
        servers.append(servers.pop())


operator = threading.Thread(target=restart)
operator.start()
for _ in range(ROUNDS):
    random.choices(servers, k=20)
operator.join()
