# expect: safe
import threading
from pathlib import Path

tally = Path("tally.txt")
tally.write_text("0")
lock = threading.Lock()


def count():
    with lock:
        tally.write_text(str(int(tally.read_text()) + 1))


threads = [threading.Thread(target=count) for _ in range(3)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
assert tally.read_text() == "3"
