# expect: varies
# A thread that finds the file at its end throws away the lines that the other has read ahead.
import threading

open("jobs.txt", "w").write("a\nb\nc\n")
jobs = open("jobs.txt")


def work(number):
    for job in jobs:
        print(job.strip())


threads = [threading.Thread(target=work, args=(n,)) for n in range(2)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
