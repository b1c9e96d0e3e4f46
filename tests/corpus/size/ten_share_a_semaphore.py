# Ten threads pass once through a semaphore of three.
# expect: safe
import random
import threading
import time

showers = threading.Semaphore(3)


def wash(player):
    with showers:
        print("player", player, "is in")
        time.sleep(random.uniform(0.5, 1.5))
    print("player", player, "is out")


team = [threading.Thread(target=wash, args=(player,)) for player in range(10)]
for player in team:
    player.start()
for player in team:
    player.join()
