# How often it says so only shows how long it waited.
# expect: safe
# tells: waiting loop
import threading
import time

done = threading.Event()
steps = []


def wait(who):
    while not done.is_set():
        print(who, "is waiting")
        time.sleep(0.5)


waiter = threading.Thread(target=wait, args=("Ann",))
waiter.start()
time.sleep(1)
steps.append(1)
done.set()
waiter.join()
