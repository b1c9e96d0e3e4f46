# Who takes which dish differs in most runs, and the total is wrong in few.
# expect: varies
# pattern: lost-update
# variable: served
import queue
import threading

orders = queue.Queue()
for dish in "soup", "stew":
    orders.put(dish)
served = 0


def cook(label):
    global served
    print(label, "cooks", orders.get())
    served += 1


threads = [threading.Thread(target=cook, args=(label,)) for label in ("Ann", "Bo")]
for t in threads:
    t.start()
for t in threads:
    t.join()
print("served", served)
