# expect: varies
# outcomes: ["[1, 2]", "[2, 1]"]
# A built-in method is a step even when a thread or a pool calls it directly.
import threading
from concurrent.futures import ThreadPoolExecutor

items = []
thread = threading.Thread(target=items.append, args=(1,))
thread.start()
with ThreadPoolExecutor() as pool:
    pool.submit(items.append, 2)
thread.join()
print(items)
