# The same with idents.
# expect: safe
# tells: threads' names
import queue
import threading

orders = queue.Queue()
for dish in "soup", "stew":
    orders.put(dish)


def cook():
    print(threading.get_ident(), "cooks", orders.get())


threads = [threading.Thread(target=cook) for _ in range(2)]
for t in threads:
    t.start()
for t in threads:
    t.join()
