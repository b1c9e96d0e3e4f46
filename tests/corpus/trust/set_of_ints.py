# Two threads add small numbers to a set, which is then printed.
# expect: safe
import threading
seen = set()
t = threading.Thread(target=seen.add, args=(1,))
t.start()
seen.add(2)
t.join()
print(seen)
