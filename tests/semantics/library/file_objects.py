import io
import json
import os
import tempfile

start, scratch = os.getcwd(), tempfile.TemporaryDirectory()
os.chdir(scratch.name)


def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)


def held(name="a"):
    with open(name, "rb") as file:
        return file.read()


def put(data, name="a"):
    with open(name, "wb") as file:
        file.write(data)


print("modes")
for mode in "r", "rb", "w", "wb", "a", "ab", "r+", "rb+", "w+", "w+b", "a+", "ab+", "x", "rt":
    put(b"one\ntwo\n")
    try:
        file = open(mode=mode, file="a", encoding=None if "b" in mode else "utf-8")
    except OSError as error:
        print(mode, repr(error), error)
        continue
    with file:
        print(mode, file.mode, file.name, type(file).__name__, file.tell())
        print(file.readable(), file.writable(), file.seekable(), file.isatty(), file.closed)
        attempt(lambda: file.read(2))
        attempt(lambda: file.write(b"X" if "b" in mode else "X"))
    print(file.closed, held())
for mode in "", "rw", "rr", "q", "bt", "+":
    attempt(lambda: open("a", mode))
attempt(lambda: open("a", "rb", encoding="utf-8"))
attempt(lambda: open("a", "r", 0))
attempt(lambda: open("a", newline="x"))
attempt(lambda: open("absent"))
attempt(lambda: open("."))
attempt(lambda: open(".", "w"))
attempt(lambda: open("a/b"))
attempt(lambda: open(""))
attempt(lambda: open("a\0"))
attempt(lambda: open(None))

print("buffers")
with open("a", "w") as file:
    print(file.write("héllo"), held())
    file.flush()
    print(held())
    file.writelines(line + "\n" for line in "ab")
    print("c", 1, file=file)
    print(held(), file.tell(), held())
with open("a", "w", buffering=1) as file:
    file.write("no end")
    print(held())
    file.write(" yet\nmore")
    print(held())
with open("a", "wb", buffering=0) as file:
    print(file.write(bytearray(b"now")), held(), type(file).__name__)
for sizes in (4, 4, 1), (8,), (9,), (3, 9), (3, 7, 1), (3, 8), (7, 1, 8):
    with open("a", "wb", buffering=8) as file:
        print(sizes, [(file.write(b"x" * size), len(held()))[1] for size in sizes])
with open("a", "w") as file:
    seen = {(file.write("x" * 1000), len(held()))[1] for _ in range(400)}
    print(sorted(seen))

print("dropped")
open("a", "w").write("at once")
print(held())


class Keeper:
    def __init__(self):
        self.files = [open("a", "w")]
        self.files[0].write("with its keeper")


keeper = Keeper()
print(held())
del keeper
print(held())
json.dump({"a": [1, 2]}, open("a", "w"), indent=1)
print(json.load(open("a")))

print("lines")
put("é1\r\n2\r3\n\n€4\r".encode())
for newline in None, "", "\n", "\r", "\r\n":
    with open("a", newline=newline, encoding="utf-8") as file:
        print(list(file), file.seek(0), repr(file.read()), file.seek(0), file.readlines(4))
        for size in 1, 2, 3, 5:
            file.seek(0)
            print(list(iter(lambda: file.read(size), "")), end=" ")
            file.seek(0)
            print(list(iter(lambda: file.readline(size), "")))
    with open("b", "w", newline=newline) as file:
        file.write("1\n2\r\n")
    print(held("b"))
put(("x" * 8190 + "€\r\n" + "y" * 8188 + "\r\nz").encode())
with open("a", encoding="utf-8") as file:
    print([len(line) for line in file], file.seek(0), file.read(8191)[-2:], repr(file.read(2)))
put(b"one\ntwo\nthree")
with open("a", "rb") as file:
    print(file.readline(2), file.peek()[:2], next(file), file.tell(), file.seek(1, 1), file.read(3))
    room = bytearray(3)
    print(file.readinto(room), room, file.seek(-2, 2), file.read1(), file.read(), file.read(0))

print("encodings")
with open("a", "w", encoding="utf-8-sig") as file:
    file.write("é")
    file.write("e")
with open("a", "a", encoding="utf-8-sig") as file:
    file.write("!")
print(held(), ascii(open("a", encoding="utf-8-sig").read()), ascii(open("a", encoding="utf-8").read()))
print(ascii(open("a", encoding="utf-8-sig").readline()), ascii(open("a", encoding="latin-1").read()))
print(ascii(open("a", encoding="ascii", errors="replace").read()))
attempt(lambda: open("a", encoding="ascii").read())

print("updates")
put(b"one\ntwo\n")
with open("a", "r+") as file:
    file.readline()
    file.write("three\n")
print(held())
with open("a", "r+b") as file:
    file.readline()
    file.write(b"2")
    print(file.read(2), file.truncate(), file.seek(9), file.write(b"!"))
print(held())
with open("a", "r+") as file:
    text = file.read()
    print(file.seek(0), file.write(text[:2]), file.truncate(), file.seek(0, 2))
    attempt(lambda: file.seek(1, 1))
    attempt(lambda: file.seek(-1))
    attempt(lambda: file.write(b""))
print(held())
with open("a", "a+") as file:
    print(repr(file.read()), file.seek(0), file.write("!"), file.seek(0), file.read())

print("closed")
for action in file.read, file.readline, file.flush, file.tell, file.__enter__, file.close:
    attempt(action)
attempt(lambda: file.write(""))
with open("a", "wb") as binary:
    attempt(lambda: binary.write(""))
attempt(lambda: binary.write(b"x"))
print(isinstance(file, io.TextIOBase), isinstance(binary, io.BufferedIOBase))
print(isinstance(file, io.IOBase), isinstance(binary.raw, io.RawIOBase), file.buffer.closed)
with open(os.devnull, "r+") as nothing:
    print(nothing.write("gone"), repr(nothing.read()))

os.chdir(start)
scratch.cleanup()
