# Waits for an event with a timeout of infinity, which is too large.
# expect: fails
# raises: OverflowError
import math
import threading

threading.Event().wait(math.inf)
