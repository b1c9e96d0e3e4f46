# A second thread puts on an asyncio.Queue.
# expect: deadlock
# pattern: lost-wakeup
import asyncio
import threading


async def produce(inbox, reading):
    await asyncio.sleep(0.1)
    print("sending")
    await inbox.put(reading)
    print("sent")


async def main():
    inbox = asyncio.Queue()
    threading.Thread(target=asyncio.run, args=(produce(inbox, 7),)).start()
    print("received", await inbox.get())


if __name__ == "__main__":
    asyncio.run(main())
