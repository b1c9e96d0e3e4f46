# Either cook may take either dish, and says who it is.
# expect: safe
# tells: threads' names
import queue
import threading

orders = queue.Queue()
for dish in "soup", "stew":
    orders.put(dish)


def cook():
    print(threading.current_thread().name, "cooks", orders.get())


threads = [threading.Thread(target=cook) for _ in range(2)]
for t in threads:
    t.start()
for t in threads:
    t.join()
