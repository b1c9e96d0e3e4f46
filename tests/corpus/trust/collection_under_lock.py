# A forced collection runs a finaliser that wants the lock which its thread already holds.
# expect: deadlock
import gc
import threading

lock = threading.Lock()


class Node:
    def __init__(self):
        self.next = self

    def __del__(self):
        with lock:
            pass


def tidy():
    kept = Node()
    Node()
    with lock:
        gc.collect()
    return kept


threading.Thread(target=tidy).start()
