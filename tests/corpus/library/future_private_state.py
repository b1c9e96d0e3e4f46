# Reads a future's _state while another thread finishes it.
# expect: varies
# outcomes: ["FINISHED", "PENDING"]
import threading
from concurrent.futures import Future

answer = Future()
threading.Thread(target=answer.set_result, args=(1,)).start()
print(answer._state)
