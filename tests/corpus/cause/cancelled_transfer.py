# A transfer is cancelled between its two halves.
# expect: fails
# pattern: none
import asyncio

accounts = {"a": 100, "b": 0}


async def transfer():
    accounts["a"] -= 50
    await asyncio.sleep(5)
    accounts["b"] += 50


async def main():
    task = asyncio.create_task(transfer())
    await asyncio.sleep(0.1)
    task.cancel()
    await asyncio.gather(task, return_exceptions=True)
    assert sum(accounts.values()) == 100


asyncio.run(main())
