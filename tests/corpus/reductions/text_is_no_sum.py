# Joining text under a lock does not commute.
# expect: varies
import threading

word = ""
lock = threading.Lock()


def add(letter):
    global word
    for _ in range(6):
        with lock:
            word += letter


threads = [threading.Thread(target=target) for target in (lambda: add("a"), lambda: add("b"))]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
print(word)
