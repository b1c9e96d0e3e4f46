# The write changes nothing in the serial run, but does after the other thread's.
# expect: fails
import threading

mode = "idle"


def reset():
    global mode
    mode = "idle"


def work():
    global mode
    mode = "busy"
    assert mode == "busy"
    mode = "idle"


for target in reset, work:
    threading.Thread(target=target).start()
