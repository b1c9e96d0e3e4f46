# A worker draws from the sequence that the main thread seeded.
# expect: safe
import random, threading
random.seed(1)
got = []
t = threading.Thread(target=lambda: got.append(random.random()))
t.start()
t.join()
assert got == [random.Random(1).random()]
