# A match binds a global that a thread prints.
# expect: varies
import threading
x = 0
threading.Thread(target=lambda: print(x)).start()
match 1:
    case x:
        pass
