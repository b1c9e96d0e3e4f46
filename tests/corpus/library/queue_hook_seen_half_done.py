# Reads the two counts that a subclass's _put keeps, without the queue's lock.
# expect: fails
# raises: AssertionError
import queue
import threading


class Tallied(queue.Queue):
    begun = finished = 0

    def _put(self, item):
        self.begun += 1
        super()._put(item)
        self.finished += 1


jobs = Tallied()
threading.Thread(target=jobs.put, args=("job",)).start()
assert jobs.begun <= jobs.finished
