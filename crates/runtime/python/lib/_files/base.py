"""What file objects of every kind have in common."""

import _io

import _disk

import _steps
from _files.errors import BAD_DESCRIPTOR, as_integer, checked

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any, NoReturn, Self

# Asks for all that there is, in a number that fits a browser's 32 bits.
EVERYTHING = 2**31 - 1


def as_size(size: Any) -> int:
    return -1 if size is None else min(as_integer(size), EVERYTHING)


class File:
    __slots__ = ("__weakref__", "_capacity", "_descriptor", "_reads", "_writes")
    _descriptor: int
    # Of the buffer for bytes.
    _capacity: int
    _reads: bool
    _writes: bool
    _CLOSED = "I/O operation on closed file"

    def _share(self, inner: File, capacity: int) -> None:
        self._descriptor, self._capacity = inner._descriptor, capacity
        self._reads, self._writes = inner._reads, inner._writes

    def _checked(self, answer: Any, closed: str = "") -> Any:
        if type(answer) is int and answer == -BAD_DESCRIPTOR:
            raise ValueError(closed or self._CLOSED)
        return checked(answer)

    def _check_open(self) -> None:
        if self.closed:
            raise ValueError(self._CLOSED)

    def _lacks(self, what: str) -> NoReturn:
        self._check_open()
        raise _io.UnsupportedOperation(what)

    def _begin_reading(self) -> bytes:
        """Take a step, and give what was read ahead. What has been written is flushed first."""
        _disk.step_in_memory()
        if self._writes and self._checked(_disk.waiting(self._descriptor)):
            self.flush()
        ahead: bytes = self._checked(_disk.ahead(self._descriptor))
        return ahead

    def _read_chunk(self, size: int) -> bytes:
        _disk.step()
        chunk: bytes = self._checked(_disk.read(self._descriptor, size))
        return chunk

    def _read_rest(self) -> bytes:
        """It only knows that it is at the end when a further call gives nothing."""
        data = self._begin_reading()
        _disk.set_ahead(self._descriptor, b"")
        while chunk := self._read_chunk(EVERYTHING):
            data += chunk
        return data

    def _position(self) -> int:
        """Within the current step."""
        file = self._descriptor
        position: int = self._checked(_disk.seek(file, 0, 1))
        return position + _disk.waiting(file) - len(self._checked(_disk.ahead(file)))

    def _move(self, offset: int, whence: int) -> int:
        if self._writes:
            self.flush()
        _disk.step()
        if whence == 1:
            offset, whence = self._position() + offset, 0
        position: int = self._checked(_disk.seek(self._descriptor, offset, whence))
        _disk.set_ahead(self._descriptor, b"")
        return position

    def seek(self, offset: int, whence: int = 0, /) -> int:
        if whence not in (0, 1, 2):
            raise ValueError(f"whence value {whence} unsupported")
        return self._move(as_integer(offset), whence)

    def tell(self) -> int:
        _disk.step()
        return self._position()

    def truncate(self, size: int | None = None, /) -> int:
        if not self._writes:
            self._lacks("truncate")
        self.flush()
        size = self.tell() if size is None else as_integer(size)
        _disk.step()
        self._checked(_disk.truncate(self._descriptor, size) if size >= 0 else -22)
        return size

    def flush(self) -> None:
        if not self._writes:
            return self._check_open()
        _disk.step()
        self._checked(_disk.flush(self._descriptor, self._capacity))
        return None

    def close(self) -> None:
        """Neither call matters if it is closed already."""
        if self._writes:
            _disk.step()
            if not _disk.is_open(self._descriptor):
                return
            _disk.flush(self._descriptor, self._capacity)
        _disk.step()
        if _disk.is_open(self._descriptor):
            _disk.close(self._descriptor)

    @property
    def closed(self) -> bool:
        _disk.step_in_memory()
        return not _disk.is_open(self._descriptor)

    def fileno(self) -> int:
        self._check_open()
        return self._descriptor

    def isatty(self) -> bool:
        self._check_open()
        return False

    def readable(self) -> bool:
        self._check_open()
        return self._reads

    def writable(self) -> bool:
        self._check_open()
        return self._writes

    def seekable(self) -> bool:
        self._check_open()
        return True

    def readline(self, size: int | None = -1, /) -> Any:
        raise NotImplementedError

    def write(self, data: Any, /) -> int:
        raise NotImplementedError

    def readlines(self, hint: int | None = -1, /) -> list[Any]:
        lines, most, total = [], as_size(hint), 0
        while (most <= 0 or total <= most) and (line := self.readline()):
            lines.append(line)
            total += len(line)
        return lines

    def writelines(self, lines: Iterable[Any], /) -> None:
        self._check_open()
        for (line,) in _steps.rows((lines,)):
            self.write(line)

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Any:
        if line := self.readline():
            return line
        raise StopIteration

    def __enter__(self) -> Self:
        _disk.step_in_memory()
        self._checked(_disk.hold(self._descriptor))
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce_ex__(self, protocol: object) -> NoReturn:
        raise TypeError(f"cannot pickle '{type(self).__name__}' instances")

    def __del__(self) -> None:
        """With a finaliser it dies as soon as it is dropped, and lets go of the file inside."""
