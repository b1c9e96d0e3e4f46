# Two threads of ten locked increments.
# expect: safe
import threading

counter = 0
lock = threading.Lock()

def worker():
    global counter
    for _ in range(10):
        with lock:
            counter += 1

t1 = threading.Thread(target=worker)
t2 = threading.Thread(target=worker)
t1.start(); t2.start()
t1.join(); t2.join()
print("Final counter:", counter)
