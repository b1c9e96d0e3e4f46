# Sorting by length leaves words of one length as they came.
# expect: varies
import threading

found = []
threads = [
    threading.Thread(target=target)
    for target in (lambda: found.append("ash"), lambda: found.append("elm"))
]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
found.sort(key=len)
print(found)
