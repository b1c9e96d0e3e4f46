# Each thread prints the total so far, under the lock.
# expect: varies
# orderly: true
import threading

lock = threading.Lock()
total = 0


def add(amount):
    global total
    with lock:
        total += amount
        print(total)


for amount in 1, 2:
    threading.Thread(target=add, args=(amount,)).start()
