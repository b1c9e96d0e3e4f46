# A lost update whose total is only logged.
# expect: varies
# pattern: lost-update
import logging
import threading
import time

logging.basicConfig(level=logging.INFO, format="%(message)s")
stock = {"boxes": 0}


def receive():
    counted = stock["boxes"]
    time.sleep(0)
    stock["boxes"] = counted + 1


clerks = [threading.Thread(target=receive) for _ in range(2)]
for clerk in clerks:
    clerk.start()
for clerk in clerks:
    clerk.join()
logging.info("boxes on the shelf: %d", stock["boxes"])
