# expect: safe
import threading

lock = threading.Lock()
log = open("work.log", "w")


def work(number):
    for turn in range(5):
        with lock:
            log.write(f"{number} did {turn}\n")


threads = [threading.Thread(target=work, args=(n,)) for n in range(8)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
log.close()
