# A queue's subclass makes its storage after Queue.__init__.
# expect: safe
import queue


class UniqueQueue(queue.Queue):
    def __init__(self):
        super().__init__()
        self.items = {}

    def _qsize(self):
        return len(self.items)

    def _put(self, item):
        self.items[item] = None

    def _get(self):
        return self.items.popitem()[0]


names = UniqueQueue()
names.put("ann")
assert names.get() == "ann"
