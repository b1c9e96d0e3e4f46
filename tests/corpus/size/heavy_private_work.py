# A speed comparison whose threads share nothing, and compute for a long time.
# expect: inconclusive | safe
# tells: share nothing
from concurrent.futures import ThreadPoolExecutor


def staircases(steps):
    if steps <= 1:
        return 1
    return staircases(steps - 1) + staircases(steps - 2)


with ThreadPoolExecutor(4) as crew:
    print(sum(crew.map(staircases, [32] * 8)))
