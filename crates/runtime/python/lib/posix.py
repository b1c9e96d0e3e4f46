"""What `os` needs of an operating system: one process, four processors and a disk in memory."""

import _photofinish

from _boot.refusals import PROCESSES, refusing
from _files import calls as _calls
from _files import errors as _errors
from _files.status import DirEntry, stat_result  # noqa: F401 (`os` takes them from here)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

environ: dict[bytes, bytes] = {}
error = OSError
F_OK, X_OK, W_OK, R_OK = 0, 1, 2, 4
O_RDONLY, O_WRONLY, O_RDWR, O_CREAT, O_EXCL, O_TRUNC, O_APPEND = 0, 1, 2, 64, 128, 512, 1024
O_NONBLOCK, O_DIRECTORY, O_NOFOLLOW, O_CLOEXEC, O_SYNC = 2048, 65536, 131072, 524288, 1052672
EX_OK = 0
_NOT_A_TERMINAL = 25
_have_functions: list[str] = []

for _name in _calls.__all__:
    globals()[_name] = getattr(_calls, _name)
    globals()[_name].__module__ = __name__

for _reason, _names in {
    "The disk here has no symbolic links. Use os.link, or a copy.": "symlink",
    "Each open file here has one descriptor. Open it again in its place.": "dup dup2",
    "There are no pipes here. Use a queue.Queue in its place.": "mkfifo pipe",
    PROCESSES: "_exit abort execv execve kill system wait waitpid",
}.items():
    globals().update({name: refusing(f"os.{name}", _reason) for name in _names.split()})


def getpid() -> int:
    return 4242


def getppid() -> int:
    return 1


def cpu_count() -> int:
    return 4


def getuid() -> int:
    return 0


geteuid = getgid = getegid = getuid


def isatty(descriptor: int, /) -> bool:
    return False


class terminal_size(tuple[int, int]):  # noqa: N801
    __slots__ = ()
    columns = property(lambda self: self[0])
    lines = property(lambda self: self[1])


def get_terminal_size(descriptor: int = 1, /) -> NoReturn:
    raise _errors.error(_NOT_A_TERMINAL)


def putenv(name: bytes, value: bytes, /) -> None:
    """`os.environ` keeps the values, and there is no other process to tell."""


def unsetenv(name: bytes, /) -> None:
    """As `putenv`."""


def sched_yield() -> None:
    _photofinish.sleep(0)


def urandom(size: int, /) -> bytes:
    from _random import entropy

    if size < 0:
        raise ValueError("negative argument not allowed")
    _photofinish.assume("random-values")
    return _photofinish.drew(entropy(size * 8)).to_bytes(size)


def _create_environ() -> dict[Any, Any]:
    return {}


__all__ = [
    name
    for name in dir()
    if name[0] != "_" and name not in ("PROCESSES", "TYPE_CHECKING", "refusing")
]
