# Two jobs take the same two devices, in opposite orders.
import threading

printer = threading.Lock()
scanner = threading.Lock()


def copy():
    with scanner:
        with printer:
            print("copied")


def calibrate():
    with printer:
        with scanner:
            print("calibrated")


jobs = [threading.Thread(target=f) for f in (copy, calibrate)]
for job in jobs:
    job.start()
for job in jobs:
    job.join()
