# Two threads print parts of one line.
# expect: varies
import threading
t = threading.Thread(target=lambda: print("foo", end=""))
t.start()
print("bar", end="")
t.join()
print()
