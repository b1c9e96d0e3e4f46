# Locked sums into a Counter decide the order of its keys.
# expect: varies
import threading
from collections import Counter

counts, lock = Counter(), threading.Lock()


def count(word):
    for _ in range(30):
        with lock:
            counts[word] += 1


threads = [
    threading.Thread(target=target) for target in (lambda: count("ash"), lambda: count("elm"))
]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
print(list(counts))
