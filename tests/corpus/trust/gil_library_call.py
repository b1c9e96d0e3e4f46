# A call of random.randint falls between a read and its write.
# expect: fails
# raises: AssertionError
# gil: possible
import random
import threading

ROUNDS = 1
score = 0


def play():
    global score
    for _ in range(ROUNDS):
        score += random.randint(1, 1)


players = [threading.Thread(target=play) for _ in range(2)]
for player in players:
    player.start()
for player in players:
    player.join()
assert score == 2 * ROUNDS
