# Tasks are made in a loop, and each reads its variable.
# expect: fails
# pattern: none
import asyncio


async def main():
    tasks = []
    for n in range(3):
        async def job():
            await asyncio.sleep(0)
            return n
        tasks.append(asyncio.create_task(job()))
    assert await asyncio.gather(*tasks) == [0, 1, 2]


asyncio.run(main())
