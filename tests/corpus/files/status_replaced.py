# expect: safe
import json
import threading
from pathlib import Path

status = Path("status.json")
status.write_text('{"done": 0}')


def report():
    draft = status.with_suffix(".draft")
    draft.write_text(json.dumps({"done": 1}))
    draft.replace(status)


threading.Thread(target=report).start()
assert json.loads(status.read_text())["done"] in (0, 1)
