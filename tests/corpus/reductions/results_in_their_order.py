# A dict shows its keys in the order in which threads stored them.
# expect: varies
import threading

results = {}


def work(number):
    results[number] = 0


threads = [threading.Thread(target=target) for target in (lambda: work(1), lambda: work(2))]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
print(len(results), next(iter(results)))
