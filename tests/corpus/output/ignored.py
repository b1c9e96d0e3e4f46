# Only failures count.
# expect: safe
# output: ignored
import queue
import threading

orders = queue.Queue()
for dish in "soup", "stew":
    orders.put(dish)


def cook(label):
    print(label, "cooks", orders.get())


for label in "Ann", "Bo":
    threading.Thread(target=cook, args=(label,)).start()
