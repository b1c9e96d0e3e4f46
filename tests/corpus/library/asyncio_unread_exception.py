# expect: fails
# raises: KeyError
import asyncio


async def broken():
    raise KeyError("lost")


async def main():
    asyncio.create_task(broken())
    await asyncio.sleep(5)


asyncio.run(main())
