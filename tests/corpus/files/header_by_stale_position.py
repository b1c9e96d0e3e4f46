# expect: varies
# The position is from when the file was opened, which was before the lock was taken.
import threading

lock = threading.Lock()


def note(number):
    with open("times.csv", "a") as out, lock:
        if out.tell() == 0:
            out.write("lane,seconds\n")
        out.write(f"{number},60\n")
        out.flush()


threads = [threading.Thread(target=note, args=(n,)) for n in range(2)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
