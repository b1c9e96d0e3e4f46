# Twenty rate-limited jobs each make an unguarded update.
# expect: fails | timing
import threading
import time
from concurrent.futures import ThreadPoolExecutor

lock = threading.Lock()
next_at = 0.0
ok = 0

def throttle():
    global next_at
    with lock:
        now = time.monotonic()
        delay = max(0.0, next_at - now)
        next_at = max(now, next_at) + 0.05
    time.sleep(delay)

def job(n):
    global ok
    throttle()
    time.sleep(0.1)      # the request, as the tool's own hint suggests
    ok += 1

with ThreadPoolExecutor(8) as pool:
    list(pool.map(job, range(20)))
assert ok == 20
