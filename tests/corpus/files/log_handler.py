# expect: safe
import logging
from concurrent.futures import ThreadPoolExecutor

logging.basicConfig(
    filename="jobs.log", level=logging.INFO, format="%(asctime)s %(threadName)s %(message)s"
)

with ThreadPoolExecutor(2) as pool:
    for job in range(2):
        pool.submit(logging.info, "job %d", job)
