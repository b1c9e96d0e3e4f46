# expect: safe
# Nothing keeps the file object, so it is flushed before the lock is released.
import threading

open("tally.txt", "w").write("0")
lock = threading.Lock()


def count():
    with lock:
        tally = int(open("tally.txt").read())
        open("tally.txt", "w").write(str(tally + 1))


threads = [threading.Thread(target=count) for _ in range(2)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
assert open("tally.txt").read() == "2"
