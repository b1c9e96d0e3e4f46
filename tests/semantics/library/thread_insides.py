import _thread
import copy
import inspect
import math
import threading


def attempt(label, function, *args, **kwargs):
    try:
        print(label, function(*args, **kwargs))
    except Exception as error:
        print(label, type(error).__name__)


# A timeout that is too long only matters where CPython gets as far as using it.
ready = threading.Event()
attempt("unset event", ready.wait, math.inf)
ready.set()
attempt("set event", ready.wait, math.inf)
attempt("free semaphore", threading.Semaphore(1).acquire, timeout=math.inf)
attempt("empty semaphore", threading.Semaphore(0).acquire, timeout=math.inf)
attempt("last at a barrier", threading.Barrier(1).wait, math.inf)
attempt("first at a barrier", threading.Barrier(2).wait, math.inf)
condition = threading.Condition()
with condition:
    attempt("condition", condition.wait, math.inf)
ended = threading.Thread()
ended.start()
ended.join()
attempt("join", ended.join, math.inf)
attempt("join nan", ended.join, math.nan)

print(inspect.isfunction(threading.RLock), isinstance(threading.RLock(), _thread.RLock))
attempt("isinstance", isinstance, condition, threading.RLock)
print(list(inspect.signature(threading.Thread).parameters))
print(list(inspect.signature(threading.Condition.wait_for).parameters))

semaphore = threading.BoundedSemaphore(2)
semaphore._initial_value = 3
semaphore.release()
print(semaphore._value, ready._flag, len(condition._waiters), threading.Barrier(3)._parties)


class Counting(threading.Condition):
    def notify(self, n=1):
        print("notify", n)
        super().notify(n)


with (counting := Counting()):
    counting.notify_all()


class Returning(threading.Thread):
    def run(self):
        self.result = self._target(*self._args, **self._kwargs)


returning = Returning(target=pow, args=(2, 5), name="power")
print(returning._started.is_set(), returning._name, returning._daemonic)
returning._name = "renamed"
returning.start()
returning.join()
print(returning.result, returning.name, returning._started.is_set())
print(returning._ident == returning.ident, hasattr(ended, "_target"))


class Announcing(threading.Thread):
    def __init__(self):
        super().__init__()
        self._started = threading.Event()


announcing = Announcing()
attempt("join early", announcing.join)
announcing.start()
print(announcing._started.is_set())
announcing.join()


class Background(threading.Thread):
    daemon = True


Background(target=threading.Event().wait).start()


def raw():
    seen.append(threading.active_count() - before)
    me = threading.current_thread()
    seen.extend([type(me).__name__, me.name.partition("-")[0], me.daemon])
    seen.append(threading.active_count() - before)
    attempt("join a dummy", me.join)
    finished.set()


seen, finished, before = [], threading.Event(), threading.active_count()
_thread.start_new_thread(raw, ())
finished.wait()
print(seen)
attempt("keywords", _thread.start_new_thread, print, (), [])


class Connection:
    def __del__(self):
        print("closed")


mine = threading.local()
user = threading.Thread(target=lambda: setattr(mine, "connection", Connection()))
user.start()
user.join()
print("joined")
attempt("copy a local", copy.copy, mine)

print(threading.stack_size(1 << 20), threading.stack_size(0))
attempt("negative stack", threading.stack_size, -1)
attempt("short hook arguments", threading.ExceptHookArgs, [1, 2])
print(threading.ExceptHookArgs([KeyError, None, None, None]))
threading.settrace(None)


class Comparable(threading.Thread):
    def __eq__(self, other):
        return self.name == other.name


attempt("unhashable", Comparable)
everything = {}
exec("from _thread import *", everything)
print("start_new_thread" in everything)
