# A producer and a consumer share a buffer of three, for ever.
# expect: safe
import threading

shelf, changed = [], threading.Condition()


def bake():
    while True:
        with changed:
            while len(shelf) == 3:
                changed.wait()
            shelf.append("loaf")
            changed.notify_all()


def buy():
    while True:
        with changed:
            while not shelf:
                changed.wait()
            print("bought a", shelf.pop())
            changed.notify_all()


threads = [threading.Thread(target=target) for target in (bake, buy)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
