# It is used without the lock.
# expect: fails
import builtins
import threading

lock = threading.Lock()
plain = repr


def patch():
    with lock:
        builtins.repr = lambda value: "patched"
        builtins.repr = plain


def use():
    assert repr(1) == "1"


for target in use, patch:
    threading.Thread(target=target).start()
