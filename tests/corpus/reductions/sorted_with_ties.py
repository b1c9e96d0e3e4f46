# Sorting leaves 1 and 1.0 in the order in which they came.
# expect: varies
import threading

found = []
threads = [
    threading.Thread(target=target)
    for target in (lambda: found.append(1), lambda: found.append(1.0))
]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
print(sorted(found))
