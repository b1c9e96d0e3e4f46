# Shows a thread while it renames itself.
# expect: varies
# outcomes: ["False", "True"]
import threading


class Worker(threading.Thread):
    def run(self):
        self._name = "busy"


worker = Worker(name="idle")
worker.start()
print(worker.name == "busy")
