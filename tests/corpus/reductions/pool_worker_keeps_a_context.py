# A context variable outlasts its task, if the worker is used again.
# expect: fails
import contextvars
from concurrent.futures import ThreadPoolExecutor

user = contextvars.ContextVar("user", default=None)
with ThreadPoolExecutor(2) as pool:
    pool.submit(user.set, "ada")
    seen = pool.submit(user.get)
assert seen.result() is None
