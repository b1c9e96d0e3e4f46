# Two threads wake together each second, and take one lock.
# expect: safe
import threading
import time

shelf = {"books": 0}
desk = threading.RLock()


def handle(change, times):
    for _ in range(times):
        with desk:
            shelf["books"] += change
        time.sleep(1)


clerks = [threading.Thread(target=handle, args=job) for job in ((1, 18), (-1, 10))]
for clerk in clerks:
    clerk.start()
for clerk in clerks:
    clerk.join()
print(shelf["books"], "books")
