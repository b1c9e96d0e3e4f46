# expect: fails
# raises: FileNotFoundError
# variable: draft
import os
import threading


def publish(number):
    with open("draft", "w") as out:
        out.write("news")
    os.rename("draft", f"page{number}")


threads = [threading.Thread(target=publish, args=(n,)) for n in range(2)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
