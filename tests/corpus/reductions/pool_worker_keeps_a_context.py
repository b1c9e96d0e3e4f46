# A context variable outlasts its task. If the second worker is late, the next task sees it.
# expect: timing
import contextvars
import time
from concurrent.futures import ThreadPoolExecutor

user = contextvars.ContextVar("user", default=None)


def log_in():
    user.set("ada")
    time.sleep(0.1)


with ThreadPoolExecutor(2) as pool:
    pool.submit(log_in)
    seen = pool.submit(user.get)
assert seen.result() is None
