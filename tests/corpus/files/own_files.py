# expect: safe
# classes: 1
# Threads that make different files in one folder do not conflict.
import threading


def save(number):
    with open(f"part{number}.txt", "w") as out:
        out.write(str(number))


threads = [threading.Thread(target=save, args=(n,)) for n in range(6)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
