# Dekker's algorithm.
# expect: safe
import threading

wants, turn, inside = [False, False], 0, 0


def process(me):
    global turn, inside
    while True:
        wants[me] = True
        while wants[1 - me]:
            if turn != me:
                wants[me] = False
                while turn != me:
                    pass
                wants[me] = True
        inside += 1
        assert inside == 1
        inside -= 1
        turn = 1 - me
        wants[me] = False


threads = [threading.Thread(target=target) for target in (lambda: process(0), lambda: process(1))]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
