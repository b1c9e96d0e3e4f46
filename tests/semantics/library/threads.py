import _thread
import atexit
import threading
import time
import warnings

warnings.simplefilter("ignore")


def attempt(action, *args, **kwargs):
    try:
        print(action(*args, **kwargs))
    except Exception as error:
        print(type(error).__name__, error)


atexit.register(print, "second at exit")
atexit.register(print, "first at exit")
go = threading.Event()
thread = threading.Thread(target=go.wait)
print(thread, thread.ident, thread.is_alive(), thread.daemon, threading.current_thread().name)
attempt(thread.join)
thread.start()
attempt(thread.start)
attempt(thread.setDaemon, True)
attempt(threading.current_thread().join)
thread.join(0.01)
print(thread.is_alive(), threading.active_count(), [t.name for t in threading.enumerate()])
go.set()
thread.join()
print(thread.is_alive(), "stopped" in repr(thread), thread.getName(), go.wait(), go.is_set())


class Forgetful(threading.Thread):
    def __init__(self):
        pass


attempt(Forgetful().start)
lock, rlock = threading.Lock(), threading.RLock()
attempt(lock.release)
attempt(rlock.release)
attempt(lock.acquire, False, 1)
attempt(lock.acquire, timeout=-2)
print(lock.acquire(), lock.locked(), lock.acquire(False), lock.acquire(timeout=0.01))
print(rlock.acquire(), rlock.acquire(), isinstance(lock, threading.Lock))
condition = threading.Condition()
attempt(condition.wait)
attempt(condition.notify)
with condition, condition:
    print(condition.wait(0.01), condition.wait(-1), condition.wait_for(list, 0.01))
attempt(threading.Semaphore, -1)
semaphore = threading.BoundedSemaphore(2)
attempt(semaphore.release)
attempt(semaphore.acquire, False, 1)
print([semaphore.acquire(timeout=0.01) for _ in range(3)], semaphore._value)
attempt(threading.Barrier, 0)
barrier = threading.Barrier(2, action=lambda: print("action"))
attempt(barrier.wait, 0.01)
print(barrier.broken, barrier.n_waiting, barrier.parties)
barrier.reset()
places = []
thread = threading.Thread(target=lambda: places.append(barrier.wait()))
thread.start()
places.append(barrier.wait())
thread.join()
print(sorted(places), barrier.broken)
timer = threading.Timer(0.01, print, ["timer"], {"end": "!\n"})
timer.start()
timer.join()
timer = threading.Timer(60, print, ["cancelled"])
timer.start()
timer.cancel()


class Session(threading.local):
    kind = "shared default"

    def __init__(self, user):
        self.user = user

    @property
    def loud(self):
        return self.user.upper()


session = Session("first")
session.user = "main"
thread = threading.Thread(target=lambda: print(session.loud, session.kind, vars(session)))
thread.start()
thread.join()
del session.user
attempt(getattr, session, "user")
attempt(getattr, threading.local(), "missing")
attempt(threading.local, 1)
_thread.start_new_thread(lock.release, ())
print(lock.acquire())
attempt(time.sleep, -1)
attempt(time.sleep, "1")
for clock in (time.time, time.monotonic, time.perf_counter):
    started = clock()
    time.sleep(0.1)
    print(0.1 <= clock() - started < 5)
