# expect: timing
import asyncio

config = None


async def load():
    global config
    await asyncio.sleep(0.1)
    config = {"port": 80}


async def main():
    task = asyncio.create_task(load())
    await asyncio.sleep(0.2)
    print(config["port"])
    await task


asyncio.run(main())
