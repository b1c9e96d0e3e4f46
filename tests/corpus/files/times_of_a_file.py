# expect: inconclusive
import os
import threading

open("settings", "w").close()
threading.Thread(target=os.path.getmtime, args=("settings",)).start()
