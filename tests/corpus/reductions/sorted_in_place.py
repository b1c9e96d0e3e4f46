# Eight threads append, and the list is sorted before it is used.
# expect: safe
import threading

found, seen = [], set()


def work(number):
    for turn in range(5):
        found.append((number, str(turn)))
        seen.add(turn)


threads = [threading.Thread(target=work, args=(number,)) for number in range(8)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
found.sort()
assert seen == {0, 1, 2, 3, 4}
print(found[0], found[-1])
