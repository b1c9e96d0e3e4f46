# The order of appends shows when the list is printed.
# expect: varies
import threading

found = []


def work(number):
    for _ in range(9):
        found.append(number)


threads = [threading.Thread(target=target) for target in (lambda: work(1), lambda: work(2))]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
assert len(found) == 18
print(found[0])
