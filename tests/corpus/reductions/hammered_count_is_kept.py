# A long loop ignores its variable, but the script counts the turns itself.
# expect: safe
import threading

lock = threading.Lock()
turns = 0


def work():
    global turns
    for _ in range(25):
        with lock:
            seen = turns
            turns = seen + 1


threads = [threading.Thread(target=work), threading.Thread(target=work)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
assert turns == 50
