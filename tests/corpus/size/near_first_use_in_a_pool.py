# The first task tries each separator until one fits. A second that begins as early spoils the count.
# expect: fails
from concurrent.futures import ThreadPoolExecutor


def splitter():
    tried, is_settled = 0, False

    def split(row):
        nonlocal tried, is_settled
        while not is_settled and ",;|"[tried] not in row:
            tried += 1
        is_settled = True
        return row.split(",;|"[tried])

    return split


with ThreadPoolExecutor(4) as pool:
    assert all(len(fields) == 2 for fields in pool.map(splitter(), ["a|b"] * 900))
