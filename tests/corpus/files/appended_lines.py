# expect: safe
# Whole lines in any order are one outcome, so one run proves it.
import threading


def work(number):
    for turn in range(5):
        with open("work.log", "a") as log:
            log.write(f"{number} did {turn}\n")


threads = [threading.Thread(target=work, args=(n,)) for n in range(8)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
