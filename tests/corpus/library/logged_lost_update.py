# expect: varies
# pattern: lost-update
# Every punctual schedule loses an update, and the script logs the total, with the time.
import logging
import threading
import time

total = 0


def add():
    global total
    seen = total
    time.sleep(0.1)
    total = seen + 1


logging.basicConfig(format="%(asctime)s %(message)s", level=logging.INFO)
threads = [threading.Thread(target=add) for _ in range(2)]
for t in threads:
    t.start()
for t in threads:
    t.join()
logging.info("total: %d", total)
