# Threads are made in a loop, and each reads its variable.
# expect: fails
# pattern: none
import threading

seen = []
threads = []
for i in range(3):
    threads.append(threading.Thread(target=lambda: seen.append(i)))
for t in threads:
    t.start()
for t in threads:
    t.join()
assert sorted(seen) == [0, 1, 2]
