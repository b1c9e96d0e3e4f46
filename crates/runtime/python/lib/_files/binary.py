"""File objects for bytes."""

import _disk
import _photofinish

from _boot.refusals import refuse
from _files import calls
from _files.base import File, as_size
from _files.errors import as_bytes, checked, error, fspath
from _files.status import FOLDER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_CREATE, _EXCLUSIVE, _TRUNCATE, _APPEND = 64, 128, 512, 1024
_FLAGS = {"r": 0, "w": _CREATE | _TRUNCATE, "x": _CREATE | _EXCLUSIVE, "a": _CREATE | _APPEND}
_STANDARD = (0, 1, 2, "/dev/stdin", "/dev/stdout", "/dev/stderr")
_IS_FOLDER = 21


class _Binary(File):
    __slots__ = ()

    def read(self, size: int | None = -1, /) -> bytes:
        raise NotImplementedError

    def readinto(self, target: Any, /) -> int:
        _photofinish.read(target)
        data = self.read(memoryview(target).nbytes)
        _photofinish.write(target, "readinto")
        memoryview(target).cast("B")[: len(data)] = data
        return len(data)


class FileIO(_Binary):
    __module__ = "_io"
    __slots__ = ("mode", "name")
    closefd = True

    def __init__(
        self,
        file: Any,
        mode: str = "r",
        closefd: bool = True,
        opener: Callable[[Any, int], int] | None = None,
    ) -> None:
        kind = mode.replace("b", "").replace("+", "", 1)
        if kind not in _FLAGS:
            raise ValueError(
                "Must have exactly one of create/read/write/append mode and at most one plus"
            )
        name = file if isinstance(file, int) else fspath(file)
        if name in _STANDARD:
            refuse(f"Opening {name!r}", "Use sys.stdin, sys.stdout or sys.stderr in its place.")
        if not closefd and not isinstance(name, int):
            raise ValueError("Cannot use closefd=False with file name")
        if not closefd:
            refuse("closefd=False", "Let the file object close its descriptor.")
        updates = "+" in mode
        self._reads, self._writes = kind == "r" or updates, kind != "r" or updates
        flags = _FLAGS[kind] | (2 if updates else self._writes)
        if isinstance(name, int):
            _disk.step()
            descriptor = name
        elif opener is None:
            descriptor = calls.open(name, flags, 0o666)
        else:
            descriptor = opener(name, flags)
            _disk.step()
        if descriptor < 0:
            raise ValueError("negative file descriptor")
        if checked(_disk.kind(descriptor)) == FOLDER:
            raise error(_IS_FOLDER, name)
        self._descriptor, self._capacity, self.name = descriptor, 0, name
        self.mode = ("r" if updates and kind == "w" else kind) + ("b+" if updates else "b")

    def read(self, size: int | None = -1, /) -> bytes:
        if not self._reads:
            self._lacks("File not open for reading")
        size = as_size(size)
        return self._read_rest() if size < 0 else self._read_chunk(size)

    def readall(self) -> bytes:
        return self.read()

    def readline(self, size: int | None = -1, /) -> bytes:
        line, size = b"", as_size(size)
        while len(line) != size and not line.endswith(b"\n") and (byte := self.read(1)):
            line += byte
        return line

    def write(self, data: Any, /) -> int:
        data = as_bytes(data)
        if not self._writes:
            self._lacks("File not open for writing")
        _disk.step()
        self._checked(_disk.write(self._descriptor, data))
        return len(data)

    def __repr__(self) -> str:
        if self.closed:
            return "<_io.FileIO [closed]>"
        return f"<_io.FileIO name={self.name!r} mode={self.mode!r} closefd=True>"

    def __del__(self) -> None:
        if hasattr(self, "_descriptor"):
            _disk.let_go(self._descriptor)


class Buffered(_Binary):
    """CPython's has a lock, so what a read gives is always taken from the buffer in one step."""

    __slots__ = ("raw",)

    def __init__(self, raw: FileIO, capacity: int) -> None:
        self._share(raw, capacity)
        self.raw = raw

    name = property(lambda self: self.raw.name)
    mode = property(lambda self: self.raw.mode)

    def _fill(self, wanted: int) -> bool:
        """Take a step that reads ahead, and say whether there was anything."""
        chunk = self._read_chunk(max(wanted, self._capacity))
        _disk.set_ahead(self._descriptor, self._ahead() + chunk)
        return bool(chunk)

    def _ahead(self) -> bytes:
        ahead: bytes = self._checked(_disk.ahead(self._descriptor))
        return ahead

    def _take(self, size: int) -> bytes:
        ahead = self._ahead()
        _disk.set_ahead(self._descriptor, ahead[size:])
        return ahead[:size]

    def _check_readable(self) -> None:
        if not self._reads:
            self._lacks("read")

    def read(self, size: int | None = -1, /) -> bytes:
        self._check_readable()
        size = as_size(size)
        if size < -1:
            raise ValueError("read length must be non-negative or -1")
        if size < 0:
            return self._read_rest()
        self._begin_reading()
        while (lacking := size - len(self._ahead())) > 0 and self._fill(lacking):
            pass
        return self._take(size)

    def peek(self, size: int = 0, /) -> bytes:
        self._check_readable()
        if not self._begin_reading():
            self._fill(0)
        return self._ahead()

    def read1(self, size: int = -1, /) -> bytes:
        available = len(self.peek())
        return self._take(available if size < 0 else size)

    def readline(self, size: int | None = -1, /) -> bytes:
        self._check_readable()
        size = as_size(size)
        ahead, is_more = self._begin_reading(), True
        while is_more and b"\n" not in ahead and not 0 <= size <= len(ahead):
            is_more = self._fill(0)
            ahead = self._ahead()
        length = ahead.find(b"\n") + 1 or len(ahead)
        return self._take(length if size < 0 else min(size, length))

    def write(self, data: Any, /) -> int:
        data = as_bytes(data)
        if not self._writes:
            self._lacks("write")
        _disk.step_in_memory()
        answer = _disk.buffer(self._descriptor, data, False, self._capacity)
        self._checked(answer, "write to closed file")
        return len(data)

    def __repr__(self) -> str:
        return f"<_io.{type(self).__name__} name={self.name!r}>"


class BufferedReader(Buffered):
    __module__ = "_io"
    __slots__ = ()
    _CLOSED = "read of closed file"


class BufferedWriter(Buffered):
    __module__ = "_io"
    __slots__ = ()
    _CLOSED = "flush of closed file"


class BufferedRandom(Buffered):
    __module__ = "_io"
    __slots__ = ()
    _CLOSED = "read of closed file"
