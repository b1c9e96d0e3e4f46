# A Thread subclass keeps a flag in _started, where Thread keeps an event.
# expect: fails
# raises: AttributeError
import threading


class Poller(threading.Thread):
    def __init__(self):
        super().__init__()
        self._started = False

    def run(self):
        self._started = True


poller = Poller()
poller.start()
poller.join()
