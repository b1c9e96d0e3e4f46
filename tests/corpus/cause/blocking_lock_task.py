# Two tasks hold a threading.Lock across an await.
# expect: deadlock
# pattern: self-deadlock
import asyncio
import threading

lock = threading.Lock()


async def save(name):
    with lock:
        await asyncio.sleep(0.1)
        print("saved", name)


async def main():
    await asyncio.gather(save("a"), save("b"))


asyncio.run(main())
