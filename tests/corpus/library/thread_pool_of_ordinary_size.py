# expect: safe
# Jobs that share only a locked sum are proved without trying their orders.
import threading
from multiprocessing.dummy import Pool

lock, total = threading.Lock(), 0


def square(number):
    global total
    with lock:
        total += number
    return number * number


with Pool(4) as pool:
    print(pool.map(square, list(range(30))))
    print(list(pool.imap(square, list(range(10)))))
left_open = Pool(3)
results = [left_open.apply_async(square, (number,)) for number in range(10)]
print([result.get() for result in results], total)
