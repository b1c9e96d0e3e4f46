# A pure function is mapped over seven values by three workers.
# expect: safe
from concurrent.futures import ThreadPoolExecutor


def to_fahrenheit(celsius):
    return celsius * 9 // 5 + 32


with ThreadPoolExecutor(max_workers=3) as pool:
    for degrees in pool.map(to_fahrenheit, [0, 5, 10, 15, 20, 25, 30]):
        print(degrees)
