# A correct demo that is meant to run until it is stopped.
# expect: inconclusive | safe
# tells: until it is stopped
import queue
import random
import threading
import time

inbox = queue.Queue(10)


def postman():
    while True:
        inbox.put(random.randint(1, 99))
        time.sleep(random.randint(1, 3))


def resident():
    while True:
        print("opened letter", inbox.get())
        time.sleep(random.randint(1, 3))


threading.Thread(target=postman).start()
threading.Thread(target=resident).start()
