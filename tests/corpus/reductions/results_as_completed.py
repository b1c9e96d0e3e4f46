# Results are printed as their tasks finish, and the order of lines does not count.
# expect: safe
from concurrent.futures import ThreadPoolExecutor, as_completed

with ThreadPoolExecutor(4) as pool:
    for future in as_completed([pool.submit(abs, -number) for number in range(3)]):
        print(future.result())
