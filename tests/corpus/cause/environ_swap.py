# Two threads each set an environment variable for a while.
# expect: fails
# pattern: stale-read
import os
import threading

os.environ["MODE"] = "plain"


def with_mode(mode):
    old = os.environ["MODE"]
    os.environ["MODE"] = mode
    try:
        pass
    finally:
        os.environ["MODE"] = old


threads = [threading.Thread(target=with_mode, args=(m,)) for m in ("fast", "safe")]
for t in threads:
    t.start()
for t in threads:
    t.join()
assert os.environ["MODE"] == "plain"
