# expect: error
# says: ProcessPoolExecutor
# line: 6
from concurrent.futures import ProcessPoolExecutor

with ProcessPoolExecutor() as pool:
    pool.submit(abs, 1)
