# The shorter sleep begins second, so a late loop ends it second.
# expect: timing
# raises: AssertionError
import asyncio

woken = []


async def nap(seconds):
    await asyncio.sleep(seconds)
    woken.append(seconds)


async def main():
    await asyncio.gather(nap(0.2), nap(0.1))
    assert woken == [0.1, 0.2]


asyncio.run(main())
