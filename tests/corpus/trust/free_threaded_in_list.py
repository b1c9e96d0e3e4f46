# A list is searched while a thread reverses it.
# expect: fails
# raises: AssertionError
import threading

ROUNDS = 1
guests = ["host", "ann", "bo", "cy"]


def reseat():
    for _ in range(ROUNDS):
        guests.reverse()


usher = threading.Thread(target=reseat)
usher.start()
for _ in range(ROUNDS):
    assert "host" in guests
usher.join()
