"""Puts the disk in memory behind `open`, and fits the bundled modules for files to it."""

import _io
import builtins
import errno
import sys

import _disk
import _photofinish

from _boot import importer
from _files import binary, calls, opening
from _files.errors import ERRORS
from _files.status import FILE, FOLDER
from _files.text import TextIOWrapper

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType
    from typing import Any, Self

_HOME = "/home/user"


def install() -> None:
    def open(_: object, /, *args: Any, **kwargs: Any) -> Any:
        return opening.open(*args, **kwargs)

    # Kept in a class, a built-in is given no `self`. Nor is a method that is already bound.
    open.__qualname__, open.__module__ = "open", "_io"
    bound = open.__get__(_io)
    vars(builtins).update(open=bound)
    vars(_io).update(open=bound, open_code=opening.open_code, FileIO=binary.FileIO)
    vars(errno).update({name: number for number, (name, _, _) in ERRORS.items()})
    importer.patchers.append(_apply)
    for name in _PATCHES.keys() & sys.modules.keys():
        _apply(name, sys.modules[name])


def _apply(name: str, module: ModuleType) -> None:
    if name in _PATCHES:
        _PATCHES[name](module)


def _genericpath(paths: Any) -> None:
    """These would ask `os.stat`, which also reads the size, and so races with every write."""

    def exists(path: object) -> bool:
        return calls.kind_of(path) > 0

    def isfile(path: object) -> bool:
        return calls.kind_of(path) == FILE

    def isdir(s: object) -> bool:
        return calls.kind_of(s) == FOLDER

    def islink(path: object) -> bool:
        return False

    vars(paths).update(exists=exists, lexists=exists, isfile=isfile, isdir=isdir, islink=islink)


def _io_classes(io: Any) -> None:
    io.BufferedIOBase.register(binary.Buffered)
    io.TextIOBase.register(TextIOWrapper)


def _logging(logging: Any) -> None:
    open_stream = logging.FileHandler._open

    def _open(self: object) -> object:
        """A handler flushes each record, so it never leaves one to a finaliser."""
        stream = open_stream(self)
        if isinstance(stream, TextIOWrapper):
            stream.__enter__()
        return stream

    logging.FileHandler._open = _open


def _pathlib(pathlib: Any) -> None:
    """A path never changes, but it fills in its parts when they are first asked for.

    Which thread does that makes no difference, and a search would try each.
    """

    def hidden(method: Callable[[object], object]) -> Callable[[object], object]:
        return lambda self: _photofinish.unobserved(method, self)

    pure = pathlib.PurePath
    for name in "__hash__", "__str__":
        setattr(pure, name, hidden(vars(pure)[name]))
    for name in "_parts_normcase", "_str_normcase", "_tail", "drive", "root":
        setattr(pure, name, property(hidden(vars(pure)[name].fget)))


def _posixpath(paths: Any) -> None:
    expand = paths.expanduser

    def expanduser(path: Any) -> Any:
        """With no `HOME`, the real one asks the database of users."""
        path = expand(path)
        is_home = isinstance(path, str) and path.partition("/")[0] == "~"
        return _HOME + path[1:] if is_home else path

    paths.expanduser = expanduser


class _TemporaryNames:
    """CPython's come from one generator, which every thread would race for."""

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> str:
        return _disk.temporary_name()


def _tempfile(tempfile: Any) -> None:
    tempfile._get_candidate_names = _TemporaryNames
    tempfile.tempdir = "/tmp"
    finalise = tempfile._TemporaryFileCloser.__del__

    def __del__(self: Any) -> None:  # noqa: N807
        """A finaliser that looks at anything rules out a proof, and most have nothing to do."""
        if not self.cleanup_called and self.delete:
            finalise(self)

    tempfile._TemporaryFileCloser.__del__ = __del__


_PATCHES = {
    "genericpath": _genericpath,
    "io": _io_classes,
    "logging": _logging,
    "pathlib": _pathlib,
    "posixpath": _posixpath,
    "tempfile": _tempfile,
}
