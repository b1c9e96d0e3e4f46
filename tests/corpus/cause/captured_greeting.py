# Five threads each capture their own prints with redirect_stdout.
# expect: fails
# pattern: stale-read
import contextlib
import io
import threading
import time


def check_greeting():
    captured = io.StringIO()
    with contextlib.redirect_stdout(captured):
        print("good")
        time.sleep(1)
        print("morning")
    assert captured.getvalue() == "good\nmorning\n"


runners = [threading.Thread(target=check_greeting) for _ in range(5)]
for runner in runners:
    runner.start()
for runner in runners:
    runner.join()
