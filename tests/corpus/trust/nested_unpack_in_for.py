# A nested for target unpacks a list that a thread is changing.
# expect: fails
# raises: AssertionError
import threading
stats = {"a": [0, 0]}
def add():
    stats["a"][0] += 1
    stats["a"][1] += 1
threading.Thread(target=add).start()
for name, (hits, total) in stats.items():
    assert hits == total
