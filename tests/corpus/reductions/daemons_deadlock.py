# Two daemons take locks in opposite orders while the script goes on.
# expect: deadlock
import threading

a, b, lock = threading.Lock(), threading.Lock(), threading.Lock()
turns = []


def work(first, second):
    for _ in range(4):
        with lock:
            turns.append(len(turns))
    with first, second:
        pass


threading.Thread(target=work, args=(a, b), daemon=True).start()
threading.Thread(target=work, args=(b, a), daemon=True).start()
print("bye")
