# A timeout's deadline is compared with an earlier reading of the loop's clock.
# expect: safe
import asyncio


async def main():
    before = asyncio.get_running_loop().time()
    async with asyncio.timeout(5) as limit:
        assert limit.when() >= before + 5


asyncio.run(main())
