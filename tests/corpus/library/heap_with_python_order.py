# expect: fails
# heapq can be paused inside a __lt__ that is written in Python.
import heapq
import threading


class Job:
    def __init__(self, rank):
        self.rank = rank

    def __lt__(self, other):
        return self.rank < other.rank


heap = [Job(5)]
for rank in (1, 2):
    threading.Thread(target=heapq.heappush, args=(heap, Job(rank))).start()
