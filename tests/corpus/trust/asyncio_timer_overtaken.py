# Two timers must fire in the order of their deadlines.
# expect: safe
import asyncio

fired = []


async def main():
    loop = asyncio.get_running_loop()
    loop.call_later(0.1, fired.append, "sooner")
    loop.call_later(0.5, fired.append, "later")
    await asyncio.sleep(1)
    assert fired == ["sooner", "later"]


asyncio.run(main())
