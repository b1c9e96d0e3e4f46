# expect: varies
import os
import threading

os.mkdir("spool")
threading.Thread(target=lambda: open("spool/letter", "a").close()).start()
print(os.listdir("spool"))
