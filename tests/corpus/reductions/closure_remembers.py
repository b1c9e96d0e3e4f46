# A closure's private list records which turn saw which value.
# expect: fails
import threading

level = 0
lock = threading.Lock()


def watch():
    seen = []

    def look():
        with lock:
            seen.append(level)

    for _ in range(7):
        look()
    assert seen != [1, 1, 3, 3, 4, 6, 6]


def rise():
    global level
    for _ in range(7):
        with lock:
            level += 1


threads = [threading.Thread(target=target) for target in (watch, rise)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
