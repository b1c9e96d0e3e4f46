# The order is compared, and nothing fixes it.
# expect: varies
# output: ordered
import threading

first_done = threading.Event()


def first():
    print("first")
    first_done.set()


def second():
    print("second")


for target in first, second:
    threading.Thread(target=target).start()
