# Writing the value that is already there changes nothing.
# expect: safe
import threading

ready = True
seen = []


def mark():
    global ready
    for _ in range(20):
        ready = True
        assert ready


threads = [threading.Thread(target=mark) for _ in range(8)]
for t in threads:
    t.start()
for t in threads:
    t.join()
