# A hand-off of ten items that logs each one.
# expect: safe
import logging
import threading

logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
tray = []
may_put = threading.Semaphore(1)
may_take = threading.Semaphore(0)


def potter():
    for bowl in range(10):
        logging.info("threw bowl %d", bowl)
        may_put.acquire()
        tray.append(bowl)
        may_take.release()


def glazer():
    for _ in range(10):
        may_take.acquire()
        bowl = tray.pop()
        may_put.release()
        logging.info("glazed bowl %d", bowl)


studio = [threading.Thread(target=potter), threading.Thread(target=glazer)]
for hand in studio:
    hand.start()
for hand in studio:
    hand.join()
