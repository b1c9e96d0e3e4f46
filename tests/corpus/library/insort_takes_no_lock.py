# expect: fails
# Without the GIL, another thread can insert between the search and the insertion.
import bisect
import threading

ranks = [2]
threads = [threading.Thread(target=bisect.insort, args=(ranks, n)) for n in (3, 1, 4)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
assert ranks == [1, 2, 3, 4]
