# expect: fails
# raises: AssertionError
import struct
import threading

counter = bytearray(4)


def increment():
    (seen,) = struct.unpack("<I", counter)
    struct.pack_into("<I", counter, 0, seen + 1)


other = threading.Thread(target=increment)
other.start()
increment()
other.join()
assert counter[0] == 2
