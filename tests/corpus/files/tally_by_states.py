# expect: safe
# tells: states
import threading
from pathlib import Path

tally = Path("tally.txt")
tally.write_text("0")
lock = threading.Lock()


def work(number):
    for _ in range(4):
        with lock:
            tally.write_text(str(int(tally.read_text()) + 1))


threads = [threading.Thread(target=work, args=(n,)) for n in range(3)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
assert tally.read_text() == "12"
