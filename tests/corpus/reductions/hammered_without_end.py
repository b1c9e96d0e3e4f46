# Threads give way to each other for ever, with a long loop in each try.
# expect: hang
import threading

wants = [False, False]


def enter(me):
    while True:
        wants[me] = True
        for _ in range(25):
            pass
        if not wants[1 - me]:
            break
        wants[me] = False
    wants[me] = False


threads = [threading.Thread(target=lambda: enter(0)), threading.Thread(target=lambda: enter(1))]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
