# Six tasks on two workers keep the highest value under a lock.
# expect: safe
import threading
from concurrent.futures import ThreadPoolExecutor

lock = threading.Lock()
highest = 0


def offer(value):
    global highest
    with lock:
        if value > highest:
            highest = value


with ThreadPoolExecutor(2) as pool:
    futures = [pool.submit(offer, value) for value in (3, 9, 4, 1, 7, 2)]
assert highest == 9
