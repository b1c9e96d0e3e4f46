# Cancels a thread-safe callback, which has then either finished or will never begin.
# expect: safe
import asyncio
import threading

steps = []


def work():
    steps.append("begun")
    steps.append("finished")


loop = asyncio.new_event_loop()
handle = loop.call_soon_threadsafe(work)
loop.call_soon(loop.stop)
threading.Thread(target=loop.run_forever).start()
handle.cancel()
assert len(steps) != 1
