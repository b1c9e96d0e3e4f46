# The lock covers both the test and the sale, so no seat is sold twice.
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


buyers = [threading.Thread(target=buy, args=(name,)) for name in ("Ada", "Bo", "Cy")]
for buyer in buyers:
    buyer.start()
for buyer in buyers:
    buyer.join()
assert len(sold) == 2
