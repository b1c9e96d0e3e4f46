# A locked counter at textbook size.
# expect: safe
import threading

level = 0
valve = threading.Lock()


def flow(change):
    global level
    for _ in range(100_000):
        with valve:
            level += change


pipes = [threading.Thread(target=flow, args=(change,)) for change in (3, -3)]
for pipe in pipes:
    pipe.start()
for pipe in pipes:
    pipe.join()
print("level", level)
