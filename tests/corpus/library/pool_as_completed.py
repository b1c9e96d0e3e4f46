# expect: varies
# outcomes: ["[1, 2]", "[2, 1]"]
from concurrent.futures import ThreadPoolExecutor, as_completed

with ThreadPoolExecutor(2) as pool:
    print([f.result() for f in as_completed([pool.submit(abs, 1), pool.submit(abs, 2)])])
