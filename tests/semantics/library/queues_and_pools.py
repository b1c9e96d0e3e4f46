import concurrent.futures as futures
import queue
import threading


def attempt(action, *args, **kwargs):
    try:
        print(action(*args, **kwargs))
    except Exception as error:
        print(type(error).__name__, error)


for kind in (queue.Queue, queue.LifoQueue, queue.PriorityQueue):
    q = kind(3)
    for n in (2, 3, 1):
        q.put(n)
    attempt(q.put_nowait, 4)
    attempt(q.put, 4, timeout=0.01)
    print(q.full(), q.qsize(), list(q.queue), [q.get() for _ in range(3)], q.empty())
    attempt(q.get, timeout=0.01)
attempt(q.get, timeout=-1)
print(q.unfinished_tasks, [q.task_done() for _ in range(3)], q.join())
attempt(q.task_done)
q.put(1)
with q.mutex:
    q.queue.clear()
attempt(q.get_nowait)
q.put(5)
q.shutdown()
attempt(q.put, 6)
attempt(q.get)
attempt(q.get)
simple = queue.SimpleQueue()
attempt(simple.get, timeout=0.01)
simple.put("a")
print(simple.qsize(), simple.get(), simple.empty(), queue.Queue[int])


class Unique(queue.Queue):
    def _init(self, maxsize):
        self.queue = set()

    def _put(self, item):
        self.queue.add(item)

    def _get(self):
        return self.queue.pop()


unique = Unique()
unique.put(1)
unique.put(1)
print(unique.qsize(), unique.get())
attempt(futures.ThreadPoolExecutor, 0)
go, running = threading.Event(), threading.Event()
with futures.ThreadPoolExecutor(1, initializer=print, initargs=("initialised",)) as pool:
    first = pool.submit(lambda: (running.set(), go.wait(), threading.current_thread().name)[2])
    second, third = pool.submit(print, "never"), pool.submit(divmod, 1, 0)
    running.wait()
    second.add_done_callback(lambda f: print("callback", f.cancelled()))
    print(first.running(), first.cancel(), second.cancel(), second.done(), third.done())
    attempt(first.result, 0.01)
    attempt(second.result)
    attempt(list, futures.as_completed([first, third], 0.01))
    print([len(part) for part in futures.wait([first, second], 0.01)])
    go.set()
    print(first.result(), repr(third.exception()), repr(third).split(" ", 3)[3])
    print(list(pool.map(pow, [2, 3], [3, 2])), list(pool.map(abs, range(-3, 0), buffersize=1)))
    jobs = [pool.submit(int, "ff", base=16), pool.submit(len, "ab")]
    print(sorted(f.result() for f in futures.as_completed(jobs)))
    print(len(futures.wait([*jobs, third], return_when=futures.FIRST_EXCEPTION).not_done))
attempt(pool.submit, print)
future = futures.Future()
future.set_result(1)
try:
    future.set_result(2)
except futures.InvalidStateError as error:
    print(str(error).split(":")[0])
