import asyncio
import contextvars
import threading

user = contextvars.ContextVar("user", default="nobody")


async def after(delay, value):
    await asyncio.sleep(delay)
    if isinstance(value, Exception):
        raise value
    return value


async def as_user(name):
    user.set(name)
    await asyncio.sleep(0)
    return user.get(), await asyncio.to_thread(user.get)


async def ticks():
    try:
        for n in range(5):
            yield n
    finally:
        await asyncio.sleep(0)
        print("generator closed")


async def main():
    print(asyncio.current_task().get_name(), len(asyncio.all_tasks()))
    print(await asyncio.gather(after(0.02, 1), after(0, KeyError()), return_exceptions=True))
    print(await asyncio.gather(as_user("a"), as_user("b")), user.get())
    for next_one in asyncio.as_completed([after(0.2, "slow"), after(0.01, "fast")]):
        print(await next_one)
    try:
        await asyncio.wait_for(after(60, 0), 0.01)
    except TimeoutError:
        print("wait_for timed out")
    try:
        async with asyncio.timeout(0.01) as limit:
            await asyncio.Event().wait()
    except TimeoutError:
        print("expired", limit.expired())
    try:
        async with asyncio.TaskGroup() as group:
            slow = group.create_task(after(60, 0))
            group.create_task(after(0, ValueError("bad")))
    except* ValueError as errors:
        print(errors.exceptions, slow.cancelled())
    queue, lock, seen = asyncio.Queue(1), asyncio.Lock(), []

    async def consume():
        while True:
            item = await queue.get()
            async with lock:
                seen.append(item)
            queue.task_done()

    consumer = asyncio.create_task(consume(), name="consumer")
    for n in range(3):
        await queue.put(n)
    await queue.join()
    print(seen, consumer.cancel(), consumer.get_name())
    condition = asyncio.Condition(asyncio.Lock())

    async def wake():
        async with asyncio.Semaphore(1), condition:
            condition.notify_all()

    async with condition:
        waker = asyncio.create_task(wake())
        print(await condition.wait())
    done, pending = await asyncio.wait([waker])
    loop = asyncio.get_running_loop()
    loop.call_later(0.01, print, "later")
    loop.call_later(0.01, print, "cancelled").cancel()
    loop.call_soon(print, "soon")
    print(await asyncio.shield(after(0.1, len(done))), await loop.run_in_executor(None, abs, -1))
    print(await asyncio.eager_task_factory(loop, after(0, "eager")))
    global unfinished
    unfinished = ticks()
    return await anext(unfinished)


print(asyncio.run(main()))
loop = asyncio.new_event_loop()
thread = threading.Thread(target=loop.run_forever)
thread.start()
print(asyncio.run_coroutine_threadsafe(after(0.01, "from a thread"), loop).result())
loop.call_soon_threadsafe(loop.stop)
thread.join()
loop.close()
with user.set("inside") as token:
    print(user.get(), token.old_value, dict(contextvars.copy_context()).get(user))
print(user.get(), contextvars.Context().run(user.get, "given"))
asyncio.get_running_loop()
