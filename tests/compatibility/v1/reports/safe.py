# The lock covers the test and the sale together.
import threading

seats = 2
sold = []
lock = threading.Lock()


def buy(name):
    global seats
    with lock:
        if seats > 0:
            seats -= 1
            sold.append(name)


names = ["Ada", "Bo", "Cy"]
buyers = [threading.Thread(target=buy, args=(n,)) for n in names]
for buyer in buyers:
    buyer.start()
for buyer in buyers:
    buyer.join()
assert len(sold) == 2
