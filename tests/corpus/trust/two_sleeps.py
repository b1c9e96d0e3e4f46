# Two short sleeps stand in for a join.
# expect: timing
# raises: AssertionError
import threading, time
results = []
threading.Thread(target=lambda: results.append(1)).start()
time.sleep(0.01)
time.sleep(0.01)
assert results
