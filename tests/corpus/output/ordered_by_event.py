# The order is compared, and is always the same.
# expect: safe
# output: ordered
import threading

first_done = threading.Event()


def first():
    print("first")
    first_done.set()


def second():
    first_done.wait()
    print("second")


for target in first, second:
    threading.Thread(target=target).start()
