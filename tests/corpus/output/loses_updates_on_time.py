# Every punctual run loses the same updates, so the machine is not to blame.
# expect: varies
# pattern: lost-update
import threading
import time

total = 0


def add():
    global total
    for _ in range(2):
        raised = total + 1
        time.sleep(0.1)
        total = raised


threads = [threading.Thread(target=add) for _ in range(2)]
for t in threads:
    t.start()
for t in threads:
    t.join()
print(total)
