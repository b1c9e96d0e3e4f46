# A thread prints while it waits for a flag that nobody sets.
# expect: hang
import threading
import time

done = False


def wait():
    while not done:
        print("waiting")
        time.sleep(0.1)


def forget():
    pass


threads = [threading.Thread(target=target) for target in (wait, forget)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
