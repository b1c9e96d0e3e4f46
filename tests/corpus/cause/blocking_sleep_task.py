# One task calls time.sleep while another has a time limit.
# expect: fails
# pattern: none
import asyncio
import time


async def crunch():
    time.sleep(3)


async def ping():
    await asyncio.sleep(0.1)
    await asyncio.sleep(0.1)


async def main():
    await asyncio.gather(asyncio.wait_for(ping(), 2.5), crunch())


asyncio.run(main())
