# A built-in is replaced and used under one lock.
# expect: safe
import builtins
import threading

lock = threading.Lock()
plain = repr


def patch():
    with lock:
        builtins.repr = lambda value: "patched"
        builtins.repr = plain


def use():
    with lock:
        assert repr(1) == "1"


for target in use, patch:
    threading.Thread(target=target).start()
