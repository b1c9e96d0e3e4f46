# expect: safe
# Even where every draw is the lowest, a retry succeeds in the end.
import queue
import random
import threading

parcels = queue.Queue()
parcels.put(0)


def deliver():
    while True:
        attempts = parcels.get()
        if random.random() > 0.5:
            return
        parcels.put(attempts + 1)


threading.Thread(target=deliver).start()
