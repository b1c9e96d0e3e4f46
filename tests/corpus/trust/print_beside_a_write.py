# The module's own code prints while a thread sets a global that nobody reads.
# expect: safe
import threading


def work():
    global done
    done = True


threading.Thread(target=work).start()
print("started")
