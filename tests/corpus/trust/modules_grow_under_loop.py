# A first import adds to sys.modules while another thread loops over it.
# expect: fails
# raises: RuntimeError
import sys
import threading


def load():
    import decimal


threading.Thread(target=load).start()
for name in sys.modules:
    pass
