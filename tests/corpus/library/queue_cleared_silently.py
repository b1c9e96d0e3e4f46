# Empties a queue under its mutex, and tells nobody.
# expect: deadlock
import queue
import threading

tray = queue.Queue(1)
tray.put("old")


def produce():
    tray.put("new")


producer = threading.Thread(target=produce)
producer.start()
with tray.mutex:
    tray.queue.clear()
producer.join()
