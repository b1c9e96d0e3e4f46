import errno
import fileinput
import glob
import logging
import logging.handlers
import os
import shutil
import stat
import tempfile
from pathlib import Path, PurePosixPath, PureWindowsPath

start, scratch = os.getcwd(), tempfile.TemporaryDirectory()
os.chdir(scratch.name)


def attempt(action, *arguments):
    try:
        print(repr(action(*arguments)))
    except OSError as error:
        print(type(error).__name__, error)


def tree(top="."):
    return sorted((root, sorted(folders), sorted(files)) for root, folders, files in os.walk(top))


print("os")
os.makedirs("a/b/c")
Path("a/f").write_text("text")
for call, *arguments in [
    (os.mkdir, "a"),
    (os.mkdir, "x/y"),
    (os.mkdir, "a/f/g"),
    (os.makedirs, "a/b"),
    (os.rmdir, "a"),
    (os.rmdir, "a/f"),
    (os.remove, "a/b"),
    (os.remove, "a/g"),
    (os.listdir, "a/f"),
    (os.listdir, "x"),
    (os.listdir, b"a/b"),
    (os.chdir, "a/f"),
    (os.stat, "a/f/"),
    (os.rename, "x", "y"),
    (os.rename, "a", "a/b/d"),
    (os.rename, "a/f", "a/b/c"),
    (os.rename, "a/b/c", "a/f"),
    (os.rename, "a/f", "a/b/../f"),
    (os.link, "a/f", "a/b"),
    (os.link, "a/f", "same"),
    (os.path.samefile, "a/f", "same"),
    (os.path.getsize, "same"),
    (os.readlink, "same"),
    (os.truncate, "same", 2),
    (os.replace, "a/b", "moved"),
    (os.removedirs, "moved/c"),
    (os.strerror, errno.ENOTEMPTY),
]:
    attempt(call, *arguments)
print(tree(), Path("a/f").read_text())
for path in "a", "a/f", "a/f/", "x", "":
    print([test(path) for test in (os.path.exists, os.path.isfile, os.path.isdir, os.path.islink)])
os.chmod("same", 0o640)
os.utime("same", (5, 7))
status = os.stat("a/f")
print(stat.filemode(status.st_mode), status[stat.ST_SIZE], status.st_mtime, os.access("x", os.F_OK))
with os.scandir() as entries:
    print(sorted((entry.name, entry.path, entry.is_dir(), entry.is_file()) for entry in entries))

print("descriptors")
file = os.open("d", os.O_RDWR | os.O_CREAT | os.O_EXCL)
attempt(os.open, "d", os.O_CREAT | os.O_EXCL)
print(os.write(file, b"abcdef"), os.lseek(file, 1, os.SEEK_SET), os.read(file, 2))
os.remove("d")
print(os.fstat(file).st_size, os.read(file, 10), os.path.exists("d"))
with os.fdopen(file) as text:
    print(text.seek(0), text.read(), text.fileno() == file, os.fsync(text))
attempt(os.close, file)

print("pathlib")
note = Path("notes") / "2025" / "may.txt"
note.parent.mkdir(parents=True)
print(note.write_text("é\n", encoding="utf-8"), note.read_bytes(), note.stat().st_size)
note.with_name("june.md").touch()
attempt(lambda: note.touch(exist_ok=False))
print(note.parts, note.stem, note.suffix, note == Path("notes/2025/may.txt"), len({note, Path(note)}))
print(sorted(Path().rglob("*.*")), sorted(note.parent.iterdir()), note.resolve().relative_to(Path.cwd()))
print(note.rename("may.txt"), note.exists(), Path("may.txt").copy("copy.txt").read_bytes())
note.unlink(missing_ok=True)
print(PureWindowsPath("C:/a/b").drive, PurePosixPath("/a/b").parent, Path.home().is_absolute())
print(sorted(glob.glob("**/*.[tm]*", recursive=True)), glob.glob("x/*"))

print("shutil")
print(shutil.copy("may.txt", "a"), shutil.copy2("same", "a/g"), os.path.getmtime("a/g"))
print(shutil.copytree("a", "z"), shutil.move("copy.txt", "z"), tree("z"))
attempt(shutil.copyfile, "same", "a/f")
shutil.rmtree("z")
attempt(shutil.rmtree, "z")
with fileinput.input(["same", "a/g"]) as lines:
    print(list(lines))

print("tempfile")
with tempfile.NamedTemporaryFile("w+", prefix="p", suffix=".s", dir="a") as named:
    print(named.write("kept"), named.seek(0), named.read(), os.path.exists(named.name))
    print(len(os.path.basename(named.name)), stat.filemode(os.stat(named.name).st_mode))
print(os.path.exists(named.name))
with tempfile.TemporaryFile() as nameless:
    print(nameless.write(b"abc"), nameless.seek(1), nameless.read())
with tempfile.SpooledTemporaryFile(2) as spooled:
    print(spooled.write(b"abc"), spooled.seek(0), spooled.read())
file, name = tempfile.mkstemp(dir=".")
os.close(file)
print(os.path.isabs(name), os.path.getsize(name), os.remove(name))

print("logging")
log = logging.getLogger("files")
handlers = [
    logging.FileHandler("plain.log"),
    logging.handlers.RotatingFileHandler("turning.log", maxBytes=16, backupCount=2),
]
for handler in handlers:
    log.addHandler(handler)
for number in range(7):
    log.warning("line %d", number)
print({str(path): path.read_text() for path in sorted(Path().glob("*.log*"))})
for handler in handlers:
    log.removeHandler(handler)
    handler.close()

os.chdir(start)
scratch.cleanup()
print(os.path.exists(scratch.name))
