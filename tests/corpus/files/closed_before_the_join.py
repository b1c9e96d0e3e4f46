# expect: fails
# raises: ValueError
# pattern: order-violation
import threading

with open("results.txt", "w") as out:
    worker = threading.Thread(target=out.write, args=("42\n",))
    worker.start()
worker.join()
