# Asks a queue for _qsize while another thread puts.
# expect: varies
# outcomes: ["0", "1"]
import queue
import threading

jobs = queue.Queue()
threading.Thread(target=jobs.put, args=(1,)).start()
print(jobs._qsize())
