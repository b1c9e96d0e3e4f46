# When map gives up, it cancels the last job first, so no later job runs after an earlier one is cancelled.
# expect: safe | inconclusive
from concurrent.futures import ThreadPoolExecutor

ran = []


def work(number):
    ran.append(number)
    return 1 / number


with ThreadPoolExecutor(1) as pool:
    try:
        list(pool.map(work, range(3)))
    except ZeroDivisionError:
        pass
assert ran == list(range(len(ran)))
