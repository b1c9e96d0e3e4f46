# threading does not count a thread that _thread started.
# expect: safe
import _thread
import threading

running, finish = threading.Event(), threading.Event()


def background():
    running.set()
    finish.wait()


_thread.start_new_thread(background, ())
running.wait()
assert threading.active_count() == 1
finish.set()
