# A line that shows shared state is no refrain.
# expect: varies
import threading
import time

done = threading.Event()
steps = []


def wait(seen):
    while not done.is_set():
        print(seen)
        time.sleep(0.5)


waiter = threading.Thread(target=wait, args=(steps,))
waiter.start()
time.sleep(1)
steps.append(1)
done.set()
waiter.join()
