# A race's KeyError is caught and logged.
# expect: varies | fails
import logging
import threading

sessions = {"a": 1}

def expire():
    try:
        if "a" in sessions:
            del sessions["a"]
    except Exception:
        logging.exception("expiry failed")

threads = [threading.Thread(target=expire) for _ in range(2)]
for t in threads: t.start()
for t in threads: t.join()
