# Relies on the loop's exception handler hearing of a task that nobody awaits.
# expect: error
# says: exception handler
import asyncio


async def crash():
    raise KeyError


async def main():
    heard = asyncio.Event()
    asyncio.get_running_loop().set_exception_handler(lambda loop, context: heard.set())
    asyncio.create_task(crash())
    await heard.wait()


asyncio.run(main())
