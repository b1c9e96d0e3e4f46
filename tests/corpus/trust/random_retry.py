# Retries are counted with no lock, and one call in ten needs one.
# expect: fails
import random
import time
from concurrent.futures import ThreadPoolExecutor

retries = 0
log = []

def call(job):
    if random.random() < 0.1:
        raise ConnectionError(job)

def run(job):
    global retries
    for attempt in range(3):
        try:
            return call(job)
        except ConnectionError:
            log.append(job)
            retries += 1

with ThreadPoolExecutor(2) as pool:
    list(pool.map(run, range(2)))
assert retries == len(log)
