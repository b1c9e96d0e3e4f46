# expect: fails
# raises: ValueError
# The file is only closed as the function returns, which is after the lock is released.
import threading

open("tally.txt", "w").write("0")
lock = threading.Lock()


def count():
    with lock:
        tally = int(open("tally.txt").read())
        out = open("tally.txt", "w")
        out.write(str(tally + 1))


threads = [threading.Thread(target=count) for _ in range(2)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
