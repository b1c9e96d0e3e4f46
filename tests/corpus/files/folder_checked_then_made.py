# expect: fails
# raises: FileExistsError
# pattern: check-then-act
# variable: thumbnails
import threading
from pathlib import Path

folder = Path("thumbnails")


def shrink(number):
    if not folder.is_dir():
        folder.mkdir()
    (folder / f"{number}.png").write_bytes(b"\x89PNG")


threads = [threading.Thread(target=shrink, args=(n,)) for n in range(2)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
