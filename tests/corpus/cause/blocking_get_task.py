# A task waits on a queue.Queue that another task is to fill.
# expect: deadlock
# pattern: self-deadlock
import asyncio
import queue

jobs = queue.Queue()


async def consume():
    print(jobs.get())


async def produce():
    jobs.put(1)


async def main():
    await asyncio.gather(consume(), produce())


asyncio.run(main())
