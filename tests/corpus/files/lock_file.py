# expect: safe
# Making a file that must not exist is atomic, so it serves as a lock.
import os
import threading

total = 0


def add():
    global total
    while True:
        try:
            os.close(os.open("total.lock", os.O_CREAT | os.O_EXCL))
            break
        except FileExistsError:
            pass
    total += 1
    os.remove("total.lock")


threads = [threading.Thread(target=add) for _ in range(2)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
assert total == 2
