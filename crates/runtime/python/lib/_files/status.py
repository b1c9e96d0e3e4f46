"""What `os.stat` and `os.scandir` give."""

import sys

import _disk
import _photofinish

from _files.errors import as_text, checked

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, Self

FILE, FOLDER = 0o100000, 0o040000
SECOND = 1_000_000_000
START_NS = 1_735_732_800 * SECOND
_FIELDS = "mode ino dev nlink uid gid size atime mtime ctime".split()
# They only copy a file's times to another.
_COPIERS = ("shutil", "pathlib._os")


class stat_result:  # noqa: N801
    __module__ = "os"
    __slots__ = ("_changed", "st_ino", "st_mode", "st_size")
    st_dev = st_nlink = 1
    st_uid = st_gid = st_rdev = 0
    st_blksize = 4096

    def __init__(self, status: tuple[int, int, int, int]) -> None:
        self.st_mode, self.st_ino, self.st_size, self._changed = status

    def _time_ns(self) -> int:
        if sys._getframe(2).f_globals.get("__name__") not in _COPIERS:
            _photofinish.untracked_if_concurrent("looks at when a file was changed")
        return START_NS + self._changed

    st_atime_ns = st_ctime_ns = st_mtime_ns = property(lambda self: self._time_ns())
    st_atime = st_ctime = st_mtime = property(lambda self: self._time_ns() / SECOND)

    @property
    def st_blocks(self) -> int:
        return -(-self.st_size // self.st_blksize) * 8

    def __len__(self) -> int:
        return len(_FIELDS)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return tuple(int(getattr(self, f"st_{name}")) for name in _FIELDS[index])
        return int(getattr(self, f"st_{_FIELDS[index]}"))

    def __eq__(self, other: object) -> bool:
        return tuple(self[:]) == (other[:] if isinstance(other, stat_result) else other)

    def __hash__(self) -> int:
        return hash(self[:])

    def __repr__(self) -> str:
        fields = (f"st_{name}={value}" for name, value in zip(_FIELDS, self[:], strict=True))
        return f"os.stat_result({', '.join(fields)})"


def status_of(path: str | bytes | int) -> stat_result:
    target = path if isinstance(path, int) else as_text(path)
    _disk.step()
    return stat_result(checked(_disk.status(target), path))


class DirEntry:
    __module__ = "posix"
    __slots__ = ("_kind", "name", "path")
    __class_getitem__: Any = classmethod(type(list[int]))

    def __init__(self, name: Any, path: Any, kind: int) -> None:
        self.name, self.path, self._kind = name, path, kind

    def is_dir(self, *, follow_symlinks: bool = True) -> bool:
        return self._kind == FOLDER

    def is_file(self, *, follow_symlinks: bool = True) -> bool:
        return self._kind == FILE

    def is_symlink(self) -> bool:
        return False

    is_junction = is_symlink

    def stat(self, *, follow_symlinks: bool = True) -> stat_result:
        return status_of(self.path)

    def inode(self) -> int:
        return self.stat().st_ino

    def __fspath__(self) -> Any:
        return self.path

    def __repr__(self) -> str:
        return f"<DirEntry {self.name!r}>"


class ScandirIterator:
    __module__ = "posix"
    __slots__ = ("_entries",)

    def __init__(self, entries: Iterator[DirEntry]) -> None:
        self._entries = entries

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> DirEntry:
        _photofinish.write(self._entries, "next")
        return next(self._entries)

    def close(self) -> None:
        """It holds nothing open."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        return None
