# expect: safe
# Each run sees the library as a new process would.
import asyncio
import atexit
import contextvars
import gc
import os
import random
import signal
import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor


async def name():
    return asyncio.current_task().get_name()


assert sys.getrecursionlimit() == 1000
sys.setrecursionlimit(500)
assert asyncio.run(name()) == "Task-1"
with ThreadPoolExecutor(1) as pool:
    assert pool.submit(threading.current_thread).result().name == "ThreadPoolExecutor-0_0"
assert sys.getswitchinterval() == 0.005 and gc.isenabled()
assert "MARK" not in os.environ and not contextvars.copy_context()
assert signal.getsignal(signal.SIGTERM) == signal.SIG_DFL
assert threading.excepthook is threading.__excepthook__
print(random.random(), len(warnings.filters))
sys.setswitchinterval(1)
gc.disable()
os.environ["MARK"] = "1"
contextvars.ContextVar("mark").set(1)
signal.signal(signal.SIGTERM, print)
threading.excepthook = print
random.seed(3)
warnings.simplefilter("error")
atexit.register(print, "once")
order = []
for n in range(3):
    threading.Thread(target=order.append, args=(n,)).start()
