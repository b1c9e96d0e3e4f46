# expect: varies
# outcomes: ["1", "2"]
import queue
import threading

jobs = queue.PriorityQueue()
jobs.put((2, object()))
threading.Thread(target=jobs.put, args=((1, object()),)).start()
print(jobs.get()[0])
