import collections
import math
import queue
import threading


def attempt(label, function, *args, **kwargs):
    try:
        print(label, function(*args, **kwargs))
    except Exception as error:
        print(label, type(error).__name__)


tray = queue.Queue(1)
attempt("get", tray.get, timeout=math.inf)
attempt("put", tray.put, "a", timeout=math.inf)
attempt("put when full", tray.put, "b", timeout=math.inf)
attempt("get when ready", tray.get, timeout=math.inf)
attempt("simple", queue.SimpleQueue().get, timeout=math.inf)


class Peekable(queue.Queue):
    def peek(self):
        with self.not_empty:
            while not self._qsize():
                self.not_empty.wait()
            return self.queue[0]

    def clear(self):
        with self.mutex:
            self.queue.clear()
            self.unfinished_tasks = 0
            self.all_tasks_done.notify_all()
            self.not_full.notify_all()

    def join_within(self, timeout):
        with self.all_tasks_done:
            return self.all_tasks_done.wait_for(lambda: not self.unfinished_tasks, timeout)


jobs = Peekable(2)
producer = threading.Thread(target=lambda: [jobs.put(n) for n in (1, 2)])
producer.start()
print(jobs.peek())
producer.join()
print(jobs.full(), jobs.join_within(0.01), jobs.mutex.locked())
attempt("full", jobs.put, 3, timeout=0.01)
jobs.clear()
jobs.join()
attempt("empty", jobs.get, timeout=0.01)
attempt("too many", jobs.task_done)
jobs.queue = collections.deque("xy")
print(jobs.get(), jobs.qsize())
jobs.shutdown(immediate=True)
attempt("shut down", jobs.get)
jobs.is_shutdown = False
attempt("reopened", jobs.put_nowait, 4)


class Unique(queue.PriorityQueue):
    def _init(self, maxsize):
        super()._init(maxsize)
        self.seen = set()

    def _put(self, item):
        if item in self.seen:
            self.unfinished_tasks -= 1
        else:
            self.seen.add(item)
            super()._put(item)


unique = Unique()
for number in (3, 1, 3, 2):
    unique.put(number)
print(unique.unfinished_tasks, [unique.get() for _ in range(unique.qsize())])


class Small(queue.LifoQueue):
    maxsize = 1


small = Small(2)
small.put(1)
small.put(2)
print(small.maxsize, small.full(), small.get())


class Named(queue.SimpleQueue):
    def __init__(self, name):
        self.name = name


named = Named("inbox")
named.put(5)
print(named.name, named.get(), queue.Empty.__module__, queue.Full.__module__)
attempt("no size", queue.SimpleQueue, 3)
attempt("no attributes", setattr, queue.SimpleQueue(), "name", "inbox")

by_hand = queue.Queue(2)
by_hand.queue.extend("ab")
print(by_hand.get(), by_hand.put("c"), by_hand.full())
by_hand.queue.clear()
print(by_hand.put("d"), by_hand.get())
