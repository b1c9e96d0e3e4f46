# Raising a queue's maxsize does not wake the producer that waits.
# expect: deadlock
import queue
import threading
import time

tray = queue.Queue(1)
tray.put("old")
producer = threading.Thread(target=tray.put, args=("new",))
producer.start()
time.sleep(0.3)
tray.maxsize = 5
producer.join()
