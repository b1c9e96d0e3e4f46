"""What `os` needs of an operating system: one process, four processors and no files."""

import errno

import _photofinish

from _boot.refusals import FILES, PROCESSES, refusing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

environ: dict[bytes, bytes] = {}
error = OSError
F_OK, X_OK, W_OK, R_OK = 0, 1, 2, 4
O_RDONLY, O_WRONLY, O_RDWR, O_CREAT, O_EXCL, O_TRUNC, O_APPEND = 0, 1, 2, 64, 128, 512, 1024
EX_OK = 0
_have_functions: list[str] = []

for _reason, _names in {
    FILES: """chdir chmod close dup dup2 fstat fsync link listdir lseek mkdir open pipe read
        readlink remove rename replace rmdir scandir symlink truncate unlink utime write""",
    PROCESSES: "_exit abort execv execve kill system wait waitpid",
}.items():
    globals().update({name: refusing(f"os.{name}", _reason) for name in _names.split()})


def getpid() -> int:
    return 4242


def getppid() -> int:
    return 1


def cpu_count() -> int:
    return 4


def getcwd() -> str:
    return "/"


def isatty(descriptor: int, /) -> bool:
    return False


def access(path: object, mode: int, **options: object) -> bool:
    return False


def stat(path: object, **options: object) -> NoReturn:
    raise FileNotFoundError(errno.ENOENT, "No such file or directory", path)


lstat = stat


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
    return entropy(size * 8).to_bytes(size)


def _create_environ() -> dict[Any, Any]:
    return {}


__all__ = [
    name
    for name in dir()
    if name[0] != "_" and name not in ("FILES", "PROCESSES", "TYPE_CHECKING", "errno", "refusing")
]
