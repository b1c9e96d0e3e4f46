# Gives a sleep of 0.1 s a timeout of half a second.
# expect: timing
# raises: TimeoutError
import asyncio

asyncio.run(asyncio.wait_for(asyncio.sleep(0.1), 0.5))
