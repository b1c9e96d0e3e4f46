# expect: safe
import threading

room = threading.BoundedSemaphore(2)
inside = []


def visit():
    with room:
        inside.append(1)
        assert len(inside) <= 2
        inside.pop()


for _ in range(3):
    threading.Thread(target=visit).start()
