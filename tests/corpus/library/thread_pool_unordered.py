# expect: varies
# outcomes: ["[1, 2]", "[2, 1]"]
from multiprocessing.pool import ThreadPool

with ThreadPool(2) as pool:
    print(list(pool.imap_unordered(abs, (1, 2))))
