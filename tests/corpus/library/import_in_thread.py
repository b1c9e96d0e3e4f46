# expect: error
# says: socket
# line: 10
# CPython has this module, so the handler must not run.
import threading


def fetch():
    try:
        import socket
    except ImportError:
        return
    socket.socket()


threading.Thread(target=fetch).start()
