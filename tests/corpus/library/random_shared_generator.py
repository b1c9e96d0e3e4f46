# expect: varies
# outcomes: ["17", "72"]
# The threads share one seeded generator, so the order of their draws shows.
import random
import threading

dice = random.Random(1)
threading.Thread(target=dice.randrange, args=(100,)).start()
print(dice.randrange(100))
