# Three stages pass fifteen items along bounded queues.
# expect: safe
import queue
import threading

raw, cooked = queue.Queue(2), queue.Queue(2)


def source():
    for number in range(15):
        raw.put(number)
    raw.put(None)


def middle():
    while (number := raw.get()) is not None:
        cooked.put(number * 2)
    cooked.put(None)


def sink():
    total = 0
    while (number := cooked.get()) is not None:
        total += number
    print(total)


threads = [threading.Thread(target=target) for target in (source, middle, sink)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
