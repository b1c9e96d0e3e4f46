# expect: varies
# print makes one write for the text and another for the line's end.
import threading

log = open("work.log", "w")


def work(number):
    print(f"worker {number}", file=log)


threads = [threading.Thread(target=work, args=(n,)) for n in range(2)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
