# A task is cancelled while a pool thread waits for a lock on its behalf.
# expect: deadlock
# pattern: never-released
import asyncio
import contextlib
import threading
from concurrent.futures import ThreadPoolExecutor

pool = ThreadPoolExecutor(max_workers=1)
sessions_lock = threading.Lock()


@contextlib.asynccontextmanager
async def holding(lock):
    loop = asyncio.get_running_loop()
    try:
        await loop.run_in_executor(pool, lock.acquire)
        yield
    finally:
        if lock.locked():
            lock.release()


async def request(seconds):
    async with holding(sessions_lock):
        await asyncio.sleep(seconds)


async def main():
    impatient = [asyncio.wait_for(request(1), timeout=0.05) for _ in range(2)]
    await asyncio.gather(*impatient, return_exceptions=True)
    await request(0)
    print("still serving")


asyncio.run(main())
