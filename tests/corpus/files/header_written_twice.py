# expect: varies
# pattern: check-then-act
import os
import threading


def note(number):
    is_new = not os.path.exists("times.csv")
    with open("times.csv", "a") as out:
        if is_new:
            out.write("lane,seconds\n")
        out.write(f"{number},60\n")


threads = [threading.Thread(target=note, args=(n,)) for n in range(2)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
