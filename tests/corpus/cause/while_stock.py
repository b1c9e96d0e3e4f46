# Two agents sell tickets for as long as there are any.
# expect: fails
# pattern: lost-update
from threading import Thread
import time

tickets = 3
sold = []


def agent():
    global tickets
    while tickets > 0:
        tickets -= 1
        sold.append(1)
        time.sleep(0.01)


agents = [Thread(target=agent) for _ in range(2)]
for a in agents:
    a.start()
for a in agents:
    a.join()
assert len(sold) == 3
