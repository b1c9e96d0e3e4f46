# expect: varies
import os
import threading


def build(number):
    os.chdir(f"/tmp/{number}")
    with open(f"object{number}", "w") as out:
        out.write("built")


os.mkdir("/tmp/0")
os.mkdir("/tmp/1")

threads = [threading.Thread(target=build, args=(n,)) for n in range(2)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
