# expect: safe
# A loop that is never idle still reaches its timers.
import asyncio


async def main():
    task = asyncio.create_task(asyncio.sleep(0.05))
    while not task.done():
        await asyncio.sleep(0)


asyncio.run(main())
