# expect: safe
# A writer makes one call of `write` for each row.
import csv
import threading
import types

pieces = []
writer = csv.writer(types.SimpleNamespace(write=pieces.append))
threads = [threading.Thread(target=writer.writerow, args=([n, n],)) for n in (1, 2)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
assert sorted(pieces) == ["1,1\r\n", "2,2\r\n"]
