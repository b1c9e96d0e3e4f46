# The library uses it, where there is no step.
# expect: fails | inconclusive
import pprint
import builtins
import threading

lock = threading.Lock()
plain = repr


def patch():
    with lock:
        builtins.repr = lambda value: "patched"
        builtins.repr = plain


def use():
    assert pprint.saferepr(1) == "1"


for target in use, patch:
    threading.Thread(target=target).start()
