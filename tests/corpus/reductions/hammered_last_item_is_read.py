# The variable of a long loop is read after it.
# expect: safe
import threading

lock = threading.Lock()
holder = None


def work():
    global holder
    for turn in range(25):
        with lock:
            holder = threading.current_thread()
            holder = None
    assert turn == 24


threads = [threading.Thread(target=work), threading.Thread(target=work)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
