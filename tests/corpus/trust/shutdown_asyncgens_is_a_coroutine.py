# loop.shutdown_asyncgens() is run as a task.
# expect: safe
import asyncio

loop = asyncio.new_event_loop()
loop.run_until_complete(loop.create_task(loop.shutdown_asyncgens()))
loop.close()
