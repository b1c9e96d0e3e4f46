import inspect
import math
import queue
import threading
from concurrent.futures import Future, ThreadPoolExecutor, as_completed, wait


def attempt(label, function, *args, **kwargs):
    try:
        print(label, function(*args, **kwargs))
    except Exception as error:
        print(label, type(error).__name__)


class Job(Future):
    def _finish(self):
        self.set_result("finished")

    def _begin(self):
        return self._state


job = Job()
attempt("pending", job.result, math.inf)
attempt("unknown condition", wait, [job], return_when="SOME")
job.add_done_callback(lambda done: print("called back", done._result))
print(job._begin(), len(job._done_callbacks))
job._finish()
attempt("finished", job.result, math.inf)
print(job._state, job._exception, len(wait([job], return_when="SOME").done))
waited = wait([job])
print(waited._fields, waited._replace(done=1))
attempt("not a future", wait, [1])
attempt("no time", lambda: [print("given") for _ in as_completed([job, Future()], timeout=0)])
print(list(inspect.signature(ThreadPoolExecutor.map).parameters))


class Bounded(ThreadPoolExecutor):
    def __init__(self):
        super().__init__(1, "bounded")
        self._work_queue = queue.Queue(2)


with Bounded() as bounded:
    print(list(bounded.map(abs, range(-3, 0))), bounded._work_queue.maxsize)
print(bounded._shutdown, bounded._broken, [worker.name for worker in bounded._threads])

growing = ThreadPoolExecutor(1)
growing._max_workers = 2
workers = growing._threads
meeting = threading.Barrier(2)
wait([growing.submit(meeting.wait) for _ in range(2)])
print(len(workers), growing._work_queue.qsize(), growing.__exit__(None, None, None))


class Unusable(RuntimeError):
    pass


class Fragile(ThreadPoolExecutor):
    BROKEN = Unusable


with Fragile(1, initializer=lambda: 1 / 0) as fragile:
    attempt("broken", lambda: fragile.submit(int).result())
    attempt("still broken", fragile.submit, int)

busy, finish = threading.Event(), threading.Event()


class Watched(ThreadPoolExecutor):
    def submit(self, function, number):
        future = super().submit(function, number)
        future.add_done_callback(lambda done: done.cancelled() and cancelled.append(number))
        return future


cancelled = []
with Watched(1) as watched:
    results = watched.map(lambda number: busy.set() or finish.wait(), range(4), timeout=0)
    busy.wait()
    attempt("map", next, results)
    finish.set()
print(cancelled)

dropped = ThreadPoolExecutor(1)
worker = dropped.submit(threading.current_thread).result()
del dropped
worker.join()
print("the worker has ended")
