# Subclasses threading.RLock, which is a function.
# expect: fails
# raises: TypeError
import threading


class NamedLock(threading.RLock):
    name = "accounts"
