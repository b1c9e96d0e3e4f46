# expect: safe
# The action runs once, before anyone is let through.
import threading

rounds = []
barrier = threading.Barrier(3, action=lambda: rounds.append("done"))


def work():
    barrier.wait()
    assert rounds == ["done"]


for _ in range(3):
    threading.Thread(target=work).start()
