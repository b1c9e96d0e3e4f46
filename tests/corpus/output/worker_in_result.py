# The main thread prints the name of the worker that ran each job.
# expect: safe
import threading
from concurrent.futures import ThreadPoolExecutor


def job(number):
    return number, threading.current_thread().name


with ThreadPoolExecutor(2) as pool:
    for result in pool.map(job, range(3)):
        print(result)
