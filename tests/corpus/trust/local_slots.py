# Two threads add to a slot of a threading.local, which they share.
# expect: fails
# raises: AssertionError
import threading
class State(threading.local):
    __slots__ = ("n",)
state = State()
state.n = 0
def add():
    seen = state.n
    state.n = seen + 1
t = threading.Thread(target=add)
t.start()
add()
t.join()
assert state.n == 2
