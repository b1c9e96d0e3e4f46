# A thread's generator remembers a value that it read at a rare moment.
# expect: fails
import threading

level = 0
lock = threading.Lock()


def watcher():
    highest = 0
    while True:
        with lock:
            highest = 2 * highest + (level == 5)
        yield highest


def watch():
    readings = watcher()
    for _ in range(8):
        last = next(readings)
    assert last != 0b00111100


def rise():
    global level
    for _ in range(8):
        with lock:
            level += 1


threads = [threading.Thread(target=target) for target in (watch, rise)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
