# Ten threads store a result each under their own key.
# expect: safe
import threading

results = {}


def work(number):
    results[number] = number * number


threads = [threading.Thread(target=work, args=(number,)) for number in range(10)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
assert results == {number: number * number for number in range(10)}
print(sorted(results.items()), sum(results.values()), results[3])
