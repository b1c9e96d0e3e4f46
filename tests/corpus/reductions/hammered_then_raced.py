# The race comes only after both long loops have ended.
# expect: fails
import threading

lock = threading.Lock()
owner = None


def work():
    global owner
    me = object()
    for _ in range(40):
        with lock:
            pass
    else:
        owner = me
        assert owner is me


threads = [threading.Thread(target=work), threading.Thread(target=work)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
