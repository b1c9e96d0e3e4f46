# An entry expires between two readings of the clock.
# expect: timing
# raises: AssertionError
import threading, time
expires = time.monotonic() + 0.01
def use():
    if time.monotonic() < expires:
        assert time.monotonic() < expires
threading.Thread(target=use).start()
