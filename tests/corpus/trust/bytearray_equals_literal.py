# A bytearray is compared with a literal while a thread extends it.
# expect: varies
import threading
buffer = bytearray()
threading.Thread(target=lambda: buffer.extend(b"x")).start()
print(buffer == b"")
