"""The functions of `os` that are one system call each."""

import _disk
import _photofinish

from _boot.refusals import refuse
from _files.errors import ERRORS, as_bytes, as_integer, as_text, checked, error, fspath
from _files.status import SECOND, START_NS, DirEntry, ScandirIterator, stat_result, status_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn

__all__ = """access chdir chmod close fchmod fdatasync fstat fsync ftruncate getcwd getcwdb link
    listdir lseek lstat mkdir open read readlink remove rename replace rmdir scandir stat strerror
    truncate unlink utime write""".split()

_STREAMS = {1: _photofinish.stdout, 2: _photofinish.stderr}
_INVALID = 22


def _on_path(call: Callable[..., Any], path: Any, *more: object, dir_fd: object = None) -> Any:
    if dir_fd is not None:
        refuse("dir_fd", "Give the whole path in its place.")
    path = fspath(path)
    text = as_text(path)
    _disk.step()
    return checked(call(text, *more), path)


def _on_descriptor(call: Callable[..., Any], file: Any, *more: object) -> Any:
    file = as_integer(file)
    if file < 0:
        raise error(9)
    _disk.step()
    return checked(call(file, *more))


def _on_either(call: Callable[..., Any], path: Any, *more: object, dir_fd: object = None) -> Any:
    if isinstance(path, int):
        return _on_descriptor(call, path, *more)
    return _on_path(call, path, *more, dir_fd=dir_fd)


def _on_two_paths(call: Callable[..., Any], old: Any, new: Any, *dir_fds: object) -> None:
    if dir_fds != (None, None):
        refuse("dir_fd", "Give the whole path in its place.")
    old, new = fspath(old), fspath(new)
    old_text, new_text = as_text(old), as_text(new)
    _disk.step()
    checked(call(old_text, new_text), old, new)


def _size(size: Any) -> int:
    if as_integer(size) < 0:
        raise error(_INVALID)
    return as_integer(size)


def kind_of(path: Any) -> int:
    """For `os.path.exists` and its like. It is not positive if nothing is there."""
    if not isinstance(path, int):
        try:
            path = as_text(fspath(path))
        except ValueError:
            return 0
    _disk.step()
    return _disk.kind(path)


def stat(path: Any, *, dir_fd: int | None = None, follow_symlinks: bool = True) -> stat_result:
    return stat_result(_on_either(_disk.status, path, dir_fd=dir_fd))


def lstat(path: Any, *, dir_fd: int | None = None) -> stat_result:
    return stat(path, dir_fd=dir_fd)


def fstat(fd: int) -> stat_result:
    return stat(as_integer(fd))


def access(path: Any, mode: int, **options: object) -> bool:
    """The script is root, which may read and write anything, and run what anyone may."""
    if not mode & 1:
        return kind_of(path) > 0
    try:
        return bool(status_of(fspath(path)).st_mode & 0o111)
    except OSError:
        return False


def chmod(path: Any, mode: int, *, dir_fd: int | None = None, follow_symlinks: bool = True) -> None:
    _on_either(_disk.set_permissions, path, as_integer(mode), dir_fd=dir_fd)


def fchmod(fd: int, mode: int) -> None:
    chmod(as_integer(fd), mode)


def utime(
    path: Any,
    times: tuple[float, float] | None = None,
    *,
    ns: tuple[int, int] | None = None,
    dir_fd: int | None = None,
    follow_symlinks: bool = True,
) -> None:
    changed = ns[1] if ns else times and round(times[1] * SECOND)
    _on_either(_disk.set_time, path, None if changed is None else changed - START_NS, dir_fd=dir_fd)


def mkdir(path: Any, mode: int = 0o777, *, dir_fd: int | None = None) -> None:
    _on_path(_disk.make_folder, path, as_integer(mode), dir_fd=dir_fd)


def rmdir(path: Any, *, dir_fd: int | None = None) -> None:
    _on_path(_disk.remove, path, True, dir_fd=dir_fd)


def remove(path: Any, *, dir_fd: int | None = None) -> None:
    _on_path(_disk.remove, path, False, dir_fd=dir_fd)


def unlink(path: Any, *, dir_fd: int | None = None) -> None:
    remove(path, dir_fd=dir_fd)


def rename(src: Any, dst: Any, *, src_dir_fd: object = None, dst_dir_fd: object = None) -> None:
    _on_two_paths(_disk.rename, src, dst, src_dir_fd, dst_dir_fd)


def replace(src: Any, dst: Any, *, src_dir_fd: object = None, dst_dir_fd: object = None) -> None:
    _on_two_paths(_disk.rename, src, dst, src_dir_fd, dst_dir_fd)


def link(
    src: Any,
    dst: Any,
    *,
    src_dir_fd: object = None,
    dst_dir_fd: object = None,
    follow_symlinks: bool = True,
) -> None:
    _on_two_paths(_disk.link, src, dst, src_dir_fd, dst_dir_fd)


def readlink(path: Any, *, dir_fd: int | None = None) -> NoReturn:
    """Nothing is a symbolic link."""
    _on_path(_disk.kind, path, dir_fd=dir_fd)
    raise error(_INVALID, fspath(path))


def _listing(path: str | bytes) -> list[tuple[Any, int]]:
    found: list[tuple[Any, int]] = _on_path(_disk.listing, path)
    return [(name.encode(), kind) for name, kind in found] if isinstance(path, bytes) else found


def listdir(path: Any = None) -> list[Any]:
    return [name for name, _ in _listing("." if path is None else fspath(path))]


def scandir(path: Any = None) -> ScandirIterator:
    path = "." if path is None else fspath(path)
    slash = b"/" if isinstance(path, bytes) else "/"
    start = path if path.endswith(slash) else path + slash
    entries = tuple(DirEntry(name, start + name, kind) for name, kind in _listing(path))
    return ScandirIterator(iter(entries))


def getcwd() -> str:
    _disk.step()
    return _disk.working_folder()


def getcwdb() -> bytes:
    return getcwd().encode()


def chdir(path: Any) -> None:
    _on_path(_disk.change_folder, path)


def open(path: Any, flags: int, mode: int = 0o777, *, dir_fd: int | None = None) -> int:
    file: int = _on_path(_disk.open, path, as_integer(flags), as_integer(mode), dir_fd=dir_fd)
    return file


def close(fd: int) -> None:
    _on_descriptor(_disk.close, fd)


def read(fd: int, length: int, /) -> bytes:
    if fd == 0:
        refuse("os.read() of standard input", "Use input() or sys.stdin in its place.")
    data: bytes = _on_descriptor(_disk.read, fd, _size(length))
    return data


def write(fd: int, data: Any, /) -> int:
    data = as_bytes(data)
    if fd in _STREAMS:
        _STREAMS[fd].write(data.decode(errors="replace"))
    else:
        _on_descriptor(_disk.write, fd, data)
    return len(data)


def lseek(fd: int, position: int, whence: int, /) -> int:
    reached: int = _on_descriptor(_disk.seek, fd, as_integer(position), _size(whence))
    return reached


def ftruncate(fd: int, length: int, /) -> None:
    _on_descriptor(_disk.truncate, fd, _size(length))


def truncate(path: Any, length: int) -> None:
    if isinstance(path, int):
        return ftruncate(path, length)
    # So that it is one step, as it is one system call.
    size, file = _size(length), open(path, 1)
    answer = _disk.truncate(file, size)
    _disk.close(file)
    checked(answer, fspath(path))
    return None


def fsync(fd: Any) -> None:
    """Other threads already see all that has been written."""
    file = fd if isinstance(fd, int) else fd.fileno()
    if file not in _STREAMS and not _on_descriptor(_disk.is_open, file):
        raise error(9)


def fdatasync(fd: Any) -> None:
    fsync(fd)


def strerror(code: int, /) -> str:
    return ERRORS[code][2] if code in ERRORS else f"Unknown error {code}"
