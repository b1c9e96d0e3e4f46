# A later timer falls due while the task that an earlier one woke is half way through.
# expect: timing
# raises: AssertionError
import asyncio

moving = False


async def move():
    global moving
    await asyncio.sleep(0.1)
    await asyncio.sleep(0)
    moving = True
    await asyncio.sleep(0)
    moving = False


async def check():
    await asyncio.sleep(0.2)
    assert not moving


async def main():
    await asyncio.gather(move(), check())


asyncio.run(main())
