# What a task finds in a thread-local depends on its worker.
# expect: varies
import threading
from concurrent.futures import ThreadPoolExecutor

mine = threading.local()


def job(number):
    mine.jobs = getattr(mine, "jobs", 0) + 1
    return mine.jobs


with ThreadPoolExecutor(3) as pool:
    print(max(pool.map(job, range(12))))
