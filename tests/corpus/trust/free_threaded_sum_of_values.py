# A dict's values are summed while a thread inserts a key.
# expect: fails
# raises: RuntimeError
import threading

ROUNDS = 1
stock = {"nails": 4, "screws": 9}


def deliver():
    for _ in range(ROUNDS):
        stock["bolts"] = 0
        del stock["bolts"]


van = threading.Thread(target=deliver)
van.start()
for _ in range(ROUNDS):
    sum(stock.values())
van.join()
