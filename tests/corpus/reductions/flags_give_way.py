# Each thread lowers its flag when it sees the other's, and tries again.
# expect: hang
import threading

wants = [False, False]


def enter(me):
    wants[me] = True
    while wants[1 - me]:
        wants[me] = False
        wants[me] = True
    print(me, "is in")
    wants[me] = False


threads = [threading.Thread(target=target) for target in (lambda: enter(0), lambda: enter(1))]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
