# expect: hang
import os
import threading

threading.Thread(target=lambda: open("done.txt", "w").close()).start()
while not os.path.exists("finished.txt"):
    pass
