# A spinner draws the same frame until it is told to stop.
# expect: safe
import threading
import time

done = threading.Event()


def spin():
    while not done.wait(0.5):
        print("\rworking", end="")


spinner = threading.Thread(target=spin)
spinner.start()
time.sleep(1)
done.set()
spinner.join()
print("\ndone")
