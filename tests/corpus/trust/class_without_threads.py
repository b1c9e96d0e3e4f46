# A class that is not thread-safe, and no thread to use it.
# expect: safe
# tells: no thread
import threading

class Registry:
    """Called from the web server's request threads."""
    def __init__(self):
        self.items = {}
    def get(self, key, factory):
        if key not in self.items:
            self.items[key] = factory()
        return self.items[key]
