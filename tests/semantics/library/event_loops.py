import asyncio
import contextvars
import signal
import threading
import warnings

warnings.simplefilter("ignore")


def attempt(label, function, *args, **kwargs):
    try:
        print(label, function(*args, **kwargs))
    except Exception as error:
        print(label, type(error).__name__)


async def name():
    return asyncio.current_task().get_name()


print(asyncio.run(name()), asyncio.run(name()))
asyncio.run(asyncio.to_thread(int))
print(threading.active_count())


async def deadlines():
    loop = asyncio.get_running_loop()
    before = loop.time()
    async with asyncio.timeout(5) as limit:
        print(before + 5 <= limit.when() <= loop.time() + 5)
    before = loop.time()
    fired = []
    absolute = loop.call_at(before + 0.02, fired.append, "absolute")
    relative = loop.call_later(0.02, fired.append, "relative")
    print(absolute.when() == before + 0.02, relative.when() >= before + 0.02)
    await asyncio.sleep(0.03)
    print(fired, loop.time() >= relative.when())
    handles = [loop.call_soon(print, "never"), loop.call_soon_threadsafe(print, "never"), relative]
    for handle in handles:
        handle.cancel()
        print(type(handle).__name__, isinstance(handle, asyncio.Handle), handle.cancelled())
    attempt("delay", loop.call_later, "1", print)


asyncio.run(deadlines())


async def debugged():
    loop = asyncio.get_running_loop()
    print(loop.get_debug(), loop)
    attempt("coroutine function", loop.call_soon, name)
    attempt("not callable", loop.call_later, 1, 2)
    await asyncio.to_thread(attempt, "other thread", loop.call_soon, print)


asyncio.run(debugged(), debug=True)


async def stubborn():
    try:
        yield
    finally:
        raise KeyError


async def begin(generator):
    await anext(generator)


loop = asyncio.new_event_loop()
loop.set_exception_handler(lambda loop, context: print(sorted(context), label.get("unset")))
label = contextvars.ContextVar("label")
labelled = contextvars.copy_context()
labelled.run(label.set, "in the callback's context")
loop.call_soon(lambda: 1 / 0, context=labelled)
generator = stubborn()
loop.run_until_complete(begin(generator))
for closing in (loop.shutdown_asyncgens(), loop.shutdown_default_executor()):
    print(asyncio.iscoroutine(closing), loop.run_until_complete(closing))

print(loop.remove_signal_handler(signal.SIGTERM))
loop.add_signal_handler(signal.SIGTERM, print)
print(loop.remove_signal_handler(signal.SIGTERM))
attempt("uncatchable", loop.add_signal_handler, signal.SIGKILL, print)
attempt("no such signal", loop.add_signal_handler, 0, print)
attempt("coroutine handler", loop.add_signal_handler, signal.SIGINT, name)
loop.close()


class Policy(asyncio.DefaultEventLoopPolicy):
    pass


for policy in (Policy(), Policy(), None):
    asyncio.set_event_loop_policy(policy)
    print(asyncio.get_event_loop_policy() is policy)
attempt("not a policy", asyncio.set_event_loop_policy, 1)
attempt("final", type, "Variable", (contextvars.ContextVar,), {})
