# expect: safe
import asyncio
import threading


async def main():
    ready = asyncio.Event()
    loop = asyncio.get_running_loop()
    threading.Thread(target=loop.call_soon_threadsafe, args=(ready.set,)).start()
    await ready.wait()


asyncio.run(main())
