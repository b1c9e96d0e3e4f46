# A label is data, so who took which dish shows, though nothing races.
# expect: varies
# pattern: none
# orderly: true
import queue
import threading

orders = queue.Queue()
for dish in "soup", "stew":
    orders.put(dish)


def cook(label):
    print(label, "cooks", orders.get())


threads = [threading.Thread(target=cook, args=(label,)) for label in ("Ann", "Bo")]
for t in threads:
    t.start()
