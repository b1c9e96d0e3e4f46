# The unlocked counter at textbook size.
# expect: varies
# pattern: lost-update
from threading import Thread

VISITS_PER_GATE = 500_000
visitors = 0


def turnstile():
    global visitors
    for _ in range(VISITS_PER_GATE):
        visitors += 1


gates = [Thread(target=turnstile), Thread(target=turnstile)]
for gate in gates:
    gate.start()
for gate in gates:
    gate.join()
print("visitors today:", visitors)
