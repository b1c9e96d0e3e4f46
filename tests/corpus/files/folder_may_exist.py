# expect: safe
import threading
from pathlib import Path

folder = Path("thumbnails")


def shrink(number):
    folder.mkdir(exist_ok=True)
    (folder / f"{number}.png").write_bytes(b"\x89PNG")


threads = [threading.Thread(target=shrink, args=(n,)) for n in range(6)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
print(sorted(path.name for path in folder.glob("*.png")))
