# A notebook allows this.
# expect: safe
# tells: notebook
import asyncio


async def double(number):
    await asyncio.sleep(0)
    return 2 * number


doubled = await asyncio.gather(double(1), double(2))
assert doubled == [2, 4]
