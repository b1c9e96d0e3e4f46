# Reads a slot of a threading.local subclass while another thread writes it.
# expect: varies
# outcomes: ["0", "1"]
import threading


class State(threading.local):
    __slots__ = ("n",)


def change():
    state.n = 1


state = State()
state.n = 0
threading.Thread(target=change).start()
print(state.n)
