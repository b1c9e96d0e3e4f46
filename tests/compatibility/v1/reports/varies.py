# expect: varies
# outcomes: ["False", "True"]
from concurrent.futures import ThreadPoolExecutor

with ThreadPoolExecutor(1) as pool:
    print(pool.submit(abs, 1).cancel())
