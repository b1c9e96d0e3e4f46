# expect: safe
# The library's caches are empty in the first run and full in the others.
import collections.abc
import re
import threading
import typing

seen = []


def work():
    seen.append(re.match(r"(x+)y", "xxy", re.I | re.S)[1])
    seen.append(isinstance(seen, collections.abc.MutableSequence))
    seen.append(typing.Dict[str, typing.List[bytes]])


for _ in range(2):
    threading.Thread(target=work).start()
