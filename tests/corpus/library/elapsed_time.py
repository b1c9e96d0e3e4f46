# expect: safe
# Some time always passes, and never less than was slept.
import time

started = time.time()
assert 1 / (time.time() - started) > 0
time.sleep(0.1)
assert 0.1 <= time.time() - started < 0.2
