# expect: fails
# raises: ValueError
# variable: tally.txt
# One thread reads the number just after the other has opened the file for writing.
import threading

with open("tally.txt", "w") as out:
    out.write("0")


def count():
    with open("tally.txt") as source:
        tally = int(source.read())
    with open("tally.txt", "w") as out:
        out.write(str(tally + 1))


threads = [threading.Thread(target=count) for _ in range(2)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
