# threading.RLock is used as a base class.
# expect: fails
# raises: TypeError
import threading


class NamedLock(threading.RLock):
    name = "accounts"
