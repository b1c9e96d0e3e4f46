# A pool's workers both see that a ticket is left, and map raises the loser's error in the main thread.
# expect: fails
# pattern: check-then-act
# raises: IndexError
from multiprocessing.pool import ThreadPool

tickets = ["A1"]


def buy(name):
    if tickets:
        return tickets.pop()
    return None


with ThreadPool(2) as pool:
    sold = pool.map(buy, ["ann", "bo"])
assert "A1" in sold
