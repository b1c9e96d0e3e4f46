# expect: fails
# raises: AssertionError
# preemptions: 1
# One checker among fifty setters must look between the first setter's two writes.
import threading

width = height = 0


def configure():
    global width, height
    width = 640
    height = 480


def check():
    if width:
        assert height


threads = [threading.Thread(target=f) for f in [configure] * 50 + [check]]
for t in threads:
    t.start()
for t in threads:
    t.join()
