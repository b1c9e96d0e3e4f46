# A demo that runs until it is stopped loses an update on its first turn.
# expect: varies
# pattern: lost-update
import threading
import time

height = 0


def lay(mason):
    global height
    while True:
        height += 1
        print(mason, "brought the wall to", height)
        time.sleep(1)


for mason in ("Ulla", "Vik"):
    threading.Thread(target=lay, args=(mason,)).start()
