# Five threads each append twenty results, which are only counted.
# expect: safe
import threading

found, lock = [], threading.Lock()


def work():
    for number in range(20):
        with lock:
            found.append(number)


threads = [threading.Thread(target=target) for target in (work, work, work, work, work)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
print(len(found))
