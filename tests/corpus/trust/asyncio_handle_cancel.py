# One thread cancels a handle while another runs its loop.
# expect: varies | fails
import asyncio, threading
loop = asyncio.new_event_loop()
handle = loop.call_soon(print, "ran")
loop.call_soon(loop.stop)
t = threading.Thread(target=loop.run_forever)
t.start()
handle.cancel()
t.join()
