# expect: fails
import os
import threading


def add():
    while os.path.exists("total.lock"):
        pass
    open("total.lock", "w").close()
    os.remove("total.lock")


threads = [threading.Thread(target=add) for _ in range(2)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
