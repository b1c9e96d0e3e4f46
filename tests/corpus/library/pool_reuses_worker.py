# expect: varies
# outcomes: ["1", "2"]
# A worker may or may not be idle in time for the second job.
import threading
from concurrent.futures import ThreadPoolExecutor

with ThreadPoolExecutor(2) as pool:
    names = set(pool.map(lambda _: threading.current_thread().name, "ab"))
print(len(names))
