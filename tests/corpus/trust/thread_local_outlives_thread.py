# What a thread kept in a threading.local is released when it ends.
# expect: safe | inconclusive
import threading

mine = threading.local()
closed = []


class Connection:
    def __del__(self):
        closed.append(True)


def work():
    mine.connection = Connection()


worker = threading.Thread(target=work)
worker.start()
worker.join()
assert closed
