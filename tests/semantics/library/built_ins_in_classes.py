import bisect
import hashlib
import heapq
import logging
import os
import random
import sys
import threading
import time


class Tools:
    clock, nap, calendar = time.monotonic, time.sleep, time.gmtime
    pid, ident, dice = os.getpid, threading.get_ident, random.randint
    push, find, digest = heapq.heappush, bisect.bisect, hashlib.md5


tools = Tools()
print(tools.clock() > 0, tools.nap(0), tools.calendar(0)[:3], tools.pid() > 0, tools.ident() > 0)
print(tools.dice(2, 2), tools.push([], 1), tools.find([1, 3], 2), tools.digest(b"").hexdigest())
print(time.perf_counter.__name__, threading.Thread(target=time.sleep).name)

logging.basicConfig(stream=sys.stdout, format="%(asctime)s %(message)s", datefmt="at")
logging.warning("a formatter keeps time.localtime in its class")
logging.warning("%d", "a bad argument is reported, and not raised")
print("still running")
