# Sets a loop's exception handler while another thread runs a callback that raises.
# expect: fails
# raises: ZeroDivisionError
import asyncio
import threading

loop = asyncio.new_event_loop()
loop.call_soon(lambda: 1 / 0)
loop.call_soon(loop.stop)
threading.Thread(target=loop.run_forever).start()
loop.set_exception_handler(lambda loop, context: None)
