# expect: fails
# raises: FileNotFoundError
# pattern: check-then-act
import os
import threading

os.mkdir("spool")
open("spool/letter", "x").close()


def clear():
    for name in os.listdir("spool"):
        os.remove(os.path.join("spool", name))


threads = [threading.Thread(target=clear) for _ in range(2)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
