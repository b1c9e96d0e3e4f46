# A pattern looks into a slot's list while a thread appends to it.
# expect: varies
import dataclasses, threading
@dataclasses.dataclass(slots=True)
class Box:
    items: list
box = Box([])
threading.Thread(target=lambda: box.items.append(1)).start()
match box:
    case Box(items=[]):
        print("empty")
