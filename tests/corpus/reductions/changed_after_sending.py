# A producer changes one list after it has put it in the queue.
# expect: fails
import queue
import threading

boxes = queue.Queue(2)


def pack():
    for number in range(10):
        box = [number]
        boxes.put(box)
        if number == 8:
            box.append(0)


def unpack():
    sizes = [len(boxes.get()) for _ in range(10)]
    assert sizes[8] == 2


threads = [threading.Thread(target=target) for target in (pack, unpack)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
