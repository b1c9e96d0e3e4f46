# Each thread ends its own line, in a second write.
# expect: safe
# tells: lines break
import sys
import threading


def greet():
    sys.stdout.write("hello")
    sys.stdout.write("\n")


threads = [threading.Thread(target=greet) for _ in range(2)]
for t in threads:
    t.start()
for t in threads:
    t.join()
