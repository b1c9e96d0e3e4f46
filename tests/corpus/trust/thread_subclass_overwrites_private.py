# A Thread's subclass overwrites _started.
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
