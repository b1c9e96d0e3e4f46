# Peterson's algorithm with its two assignments swapped.
# expect: fails
import threading

wants, turn, inside = [False, False], 0, 0


def process(me):
    global turn, inside
    while True:
        turn = 1 - me
        wants[me] = True
        while wants[1 - me] and turn != me:
            pass
        inside += 1
        assert inside == 1
        inside -= 1
        wants[me] = False


threads = [threading.Thread(target=target) for target in (lambda: process(0), lambda: process(1))]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
