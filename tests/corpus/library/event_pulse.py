# expect: deadlock
# pattern: lost-wakeup
# Only a thread that is already waiting sees an event that is set and cleared.
import threading

tick = threading.Event()
threading.Thread(target=tick.wait).start()
tick.set()
tick.clear()
