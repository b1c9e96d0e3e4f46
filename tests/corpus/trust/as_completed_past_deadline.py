# as_completed raises once its deadline has passed, though the last future finished in time.
# expect: fails
# raises: TimeoutError
import time
from concurrent.futures import Future, as_completed

early, later = Future(), Future()
early.set_result(1)
for future in as_completed([early, later], timeout=0.1):
    if future is early:
        later.set_result(2)
        time.sleep(0.3)
