# expect: varies
# Of many orders only one leaves the file, and nothing is printed.
import threading
from pathlib import Path

Path("turns").write_text("")
lock = threading.Lock()


def work(number):
    for _ in range(3):
        with lock, open("turns", "a") as turns:
            turns.write(str(number))


threads = [threading.Thread(target=work, args=(n,)) for n in range(3)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
if Path("turns").read_text() != "210012120":
    Path("turns").unlink()
