# A done callback submits a job while shutdown holds the pool's lock.
# expect: deadlock
import threading
from concurrent.futures import ThreadPoolExecutor

pool = ThreadPoolExecutor(1)
busy, finish = threading.Event(), threading.Event()


def occupy():
    busy.set()
    finish.wait()


def try_again(future):
    try:
        pool.submit(int)
    except RuntimeError:
        print("the pool has closed")


pool.submit(occupy)
busy.wait()
pool.submit(int).add_done_callback(try_again)
pool.shutdown(wait=False, cancel_futures=True)
finish.set()
