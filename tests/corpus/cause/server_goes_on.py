# A sleep waits for a server, which then runs until it is told to stop.
# expect: timing
# pattern: order-violation
import threading
import time


class Server(threading.Thread):
    def __init__(self):
        super().__init__()
        self.port = None
        self.stop = threading.Event()

    def run(self):
        time.sleep(0.1)  # bind
        self.port = 8080
        self.stop.wait()


srv = Server()
srv.start()
time.sleep(0.2)  # give the server time to come up
port = srv.port
srv.stop.set()
srv.join()
assert port == 8080
