# Event.wait is given a timeout of infinity.
# expect: fails
# raises: OverflowError
import math
import threading

threading.Event().wait(math.inf)
