# Reads a thread's _args, which it deletes when it ends.
# expect: fails
# raises: AttributeError
import threading

worker = threading.Thread(target=abs, args=(1,))
worker.start()
print(worker._args)
