# expect: fails
# raises: IndexError
import random
import threading

servers = ["a"]
threading.Thread(target=servers.clear).start()
if servers:
    random.choice(servers)
