import multiprocessing
import threading
import time
from multiprocessing import dummy
from multiprocessing.pool import ThreadPool


def attempt(function, *args, **kwargs):
    try:
        return function(*args, **kwargs)
    except Exception as error:
        return f"{type(error).__name__}: {error}"


def name(_=None):
    return threading.current_thread().name


def invert(number):
    return 1 / number


with ThreadPool(2) as pool:
    print(pool, [(thread.name, thread.daemon) for thread in threading.enumerate()])
    print(pool.map(abs, [-1, -2, -3]), pool.map(abs, []), pool.map(abs, iter(range(-9, 0)), 4))
    print(pool.map(len, {"ab": 1}), pool.starmap(pow, [(2, 3), [3, 2]]))
    print(pool.apply(int, ("11",), {"base": 2}), attempt(pool.map, invert, [1, 0, 2]))
    print(list(pool.imap(abs, [-1, -2, -3])), list(pool.imap(abs, range(-5, 0), 2)))
    print(sorted(pool.imap_unordered(abs, (-n for n in range(5)))), list(pool.imap(abs, [])))
    inverses = pool.imap(invert, [1, 0, 2])
    print([attempt(next, inverses) for _ in range(4)])
    print(list(pool.imap(str, (name() for _ in range(1)))))
    print(attempt(list, pool.imap(abs, (1 / n for n in (1, 0)))), attempt(pool.join))

    heard = []
    pool.apply_async(abs, (-1,), callback=lambda it: heard.append((it, name()))).wait()
    pool.map_async(abs, [-1, -2], callback=heard.append).wait()
    failed = pool.apply_async(invert, (0,), callback=print, error_callback=heard.append)
    print(attempt(failed.get), failed.successful(), heard)

    go = threading.Event()
    slow = pool.apply_async(go.wait)
    print(slow.ready(), attempt(slow.get, 0.01), attempt(slow.successful)[:10])
    go.set()
    print(slow.get(), slow.ready(), issubclass(multiprocessing.TimeoutError, TimeoutError))
print(attempt(pool.map, abs, [1]), pool._state)

# A chunk stops at its first failure, and the others still run.
done = []
with ThreadPool(1) as pool:
    print(attempt(pool.map, lambda n: done.append(1 / n), [1, 0, 2, 4, 5], 3), done)

# Leaving the block drops the jobs that wait, and does not wait for the one that runs.
began, go, done = threading.Event(), threading.Event(), []
with ThreadPool(1) as pool:
    first = pool.apply_async(lambda: (began.set(), go.wait(), done.append(1)))
    second = pool.apply_async(done.append, (2,))
    began.wait()
go.set()
pool.join()
print(done, first.ready(), second.ready())

prepared = []
pool = dummy.Pool(3, prepared.append, ("ready",))
results = [pool.apply_async(time.sleep, (0.01,)) for _ in range(4)]
pool.close()
pool.join()
print(prepared, [it.ready() for it in results], attempt(ThreadPool, 0))

box = dummy.Manager().list()
process = dummy.Process(target=box.append, args=(dummy.Value("i", 3),))
print(process.exitcode)
process.start()
process.join()
print(box, process.exitcode, dummy.Namespace(a=1), multiprocessing.current_process().name)
