# The loop reads its count, and only one late turn is unguarded.
# expect: fails
import threading

lock = threading.Lock()
busy = False


def check():
    global busy
    assert not busy
    busy = True
    busy = False


def work():
    for turn in range(30):
        if turn == 27:
            check()
        else:
            with lock:
                check()


threads = [threading.Thread(target=work), threading.Thread(target=work)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
