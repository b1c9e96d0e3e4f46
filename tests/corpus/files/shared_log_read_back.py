# expect: fails
# raises: AssertionError
# The order is decided in the buffer, though one flush writes it all.
import threading

log = open("work.log", "w")


def work(number):
    log.write(f"{number}\n")


threads = [threading.Thread(target=work, args=(n,)) for n in range(3)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
log.close()
assert open("work.log").read() != "2\n1\n0\n"
