# expect: fails
# raises: FileNotFoundError
# The script does make the file, so its absence is a finding.
import threading
import time


def export():
    time.sleep(5)
    with open("export.txt", "w") as out:
        out.write("rows")


threading.Thread(target=export).start()
print(open("export.txt").read())
