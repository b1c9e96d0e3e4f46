# Either thread may make the object, and both see that one.
# expect: safe
# tells: addresses
import threading

lock = threading.Lock()
instance = None


def show():
    global instance
    with lock:
        if instance is None:
            instance = object()
        mine = instance
    print(mine, id(mine))


threads = [threading.Thread(target=show) for _ in range(2)]
for t in threads:
    t.start()
for t in threads:
    t.join()
