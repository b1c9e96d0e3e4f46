# Empties a queue under its mutex, and tells the producer that there is room.
# expect: safe
import queue
import threading

tray = queue.Queue(1)
tray.put("old")
producer = threading.Thread(target=tray.put, args=("new",))
producer.start()
with tray.mutex:
    tray.queue.clear()
    tray.not_full.notify_all()
producer.join()
assert tray.get_nowait() == "new"
