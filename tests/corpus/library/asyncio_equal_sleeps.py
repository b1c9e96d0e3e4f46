# Relies on sleeps of one length ending in the order that they began, as real work would not.
# expect: inconclusive
import asyncio

woken = []


async def nap(number):
    await asyncio.sleep(0.1)
    woken.append(number)


async def main():
    await asyncio.gather(*map(nap, range(3)))
    assert woken == [0, 1, 2]


asyncio.run(main())
