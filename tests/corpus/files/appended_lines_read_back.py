# expect: fails
# raises: AssertionError
# A read can see the order of the lines.
import threading


def work(number):
    with open("work.log", "a") as log:
        log.write(f"{number}\n")


threads = [threading.Thread(target=work, args=(n,)) for n in range(3)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
assert open("work.log").read() != "2\n1\n0\n"
