# A signal's name, and the named tuple that wait() gives.
# expect: safe
import signal
from concurrent.futures import Future, wait

assert signal.SIGTERM.name == "SIGTERM"
answer = Future()
answer.set_result(1)
assert wait([answer])._asdict()["done"] == {answer}
