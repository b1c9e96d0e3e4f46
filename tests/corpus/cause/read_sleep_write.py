# Two threads each read a stock, sleep, write it and print it.
# expect: varies
# pattern: lost-update
import threading
import time

stock = 10


def sell():
    global stock
    seen = stock
    time.sleep(0.1)
    stock = seen - 1
    print("left", stock)


threads = [threading.Thread(target=sell) for _ in range(2)]
for t in threads:
    t.start()
for t in threads:
    t.join()
