# expect: fails
# raises: JSONDecodeError
# pattern: torn-read
import json
import threading
from pathlib import Path

status = Path("status.json")
status.write_text('{"done": 0}')


def report():
    with status.open("w") as out:
        json.dump({"done": 1}, out)


threading.Thread(target=report).start()
assert json.loads(status.read_text())["done"] in (0, 1)
