# filter tests a list's truth while a thread appends to it.
# expect: varies
import threading
jobs = {"a": []}
threading.Thread(target=lambda: jobs["a"].append(1)).start()
print(list(filter(lambda name: jobs[name], ["a"])))
