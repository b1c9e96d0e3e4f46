# Two threads take fifty turns each, by two events.
# expect: safe
import threading

ping, pong = threading.Event(), threading.Event()
said = []


def play(mine, theirs, word):
    for _ in range(50):
        mine.wait()
        mine.clear()
        said.append(word)
        theirs.set()


ping.set()
threads = [
    threading.Thread(target=target)
    for target in (lambda: play(ping, pong, "ping"), lambda: play(pong, ping, "pong"))
]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
assert said == ["ping", "pong"] * 50
