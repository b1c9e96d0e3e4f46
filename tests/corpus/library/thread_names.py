# expect: varies
# outcomes: ["Thread-2", "Thread-3"]
# Two threads take numbers from the one counter that names threads.
import threading

threading.Thread(target=threading.Thread).start()
print(threading.Thread().name)
