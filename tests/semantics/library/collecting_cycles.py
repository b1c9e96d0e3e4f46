import gc
import weakref


class Node:
    def __init__(self, name):
        self.name, self.loop = name, [self]

    def __del__(self):
        if self.name != "kept":
            print("finalised", self.name, self.loop[0] is self)


kept, dropped = Node("kept"), Node("dropped")
references = [weakref.ref(node, lambda _: print("called back")) for node in (kept, dropped)]
del dropped
print([reference() is None for reference in references])
print(gc.collect() > 0)
print([reference() is None for reference in references])
gc.collect()
del references
