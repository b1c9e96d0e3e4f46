# A lazy singleton of a class that has no __init__.
# expect: fails
# raises: AssertionError
# gil: possible
import threading

ROUNDS = 1


class Service:
    pass


slots = [None] * ROUNDS


def fetch(mine):
    for index in range(ROUNDS):
        if slots[index] is None:
            slots[index] = Service()
        mine.append(slots[index])


first, second = [], []
users = [threading.Thread(target=fetch, args=(mine,)) for mine in (first, second)]
for user in users:
    user.start()
for user in users:
    user.join()
assert first == second
