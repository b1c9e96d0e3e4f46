# A daemon's last line comes before the script's end or not at all.
# expect: varies
import queue
import threading

jobs = queue.Queue()


def work():
    while True:
        job = jobs.get()
        jobs.task_done()
        if job == 7:
            print("last")


for _ in range(2):
    threading.Thread(target=work, daemon=True).start()
for job in range(8):
    jobs.put(job)
jobs.join()
