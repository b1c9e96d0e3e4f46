# One task draws on every screen while another switches one off.
# expect: fails
# pattern: order-violation
import asyncio


class Screen:
    def __init__(self):
        self.powered = True

    async def draw(self, text):
        if not self.powered:
            raise ValueError("the screen is off")
        await asyncio.sleep(1)
        print("shown:", text)


screens = {place: Screen() for place in ("lobby", "cafe", "roof")}


async def announce():
    await asyncio.gather(*[screen.draw("closing soon") for screen in screens.values()])


async def retire(place):
    screens.pop(place).powered = False


async def evening():
    await asyncio.gather(announce(), retire("roof"))


asyncio.run(evening())
