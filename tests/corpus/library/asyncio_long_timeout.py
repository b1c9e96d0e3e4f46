# Gives two sleeps a timeout of 3 s, beside a task that sleeps for nearly as long.
# expect: safe
import asyncio


async def fetch():
    await asyncio.sleep(1)
    await asyncio.sleep(1)


async def main():
    await asyncio.gather(asyncio.sleep(1.9), asyncio.wait_for(fetch(), 3))


asyncio.run(main())
