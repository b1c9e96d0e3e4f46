# Nothing is asserted. What can this print?
import threading

visits = 0


def count():
    global visits
    for _ in range(3):
        visits += 1


doors = [threading.Thread(target=count) for _ in range(2)]
for door in doors:
    door.start()
for door in doors:
    door.join()
print(visits)
