"""Checks what goes to the disk, and turns what it answers into exceptions."""

import _photofinish

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

BAD_DESCRIPTOR = 9
# Linux's, on every host.
ERRORS: dict[int, tuple[str, type[OSError], str]] = {
    1: ("EPERM", PermissionError, "Operation not permitted"),
    2: ("ENOENT", FileNotFoundError, "No such file or directory"),
    9: ("EBADF", OSError, "Bad file descriptor"),
    13: ("EACCES", PermissionError, "Permission denied"),
    16: ("EBUSY", OSError, "Device or resource busy"),
    17: ("EEXIST", FileExistsError, "File exists"),
    18: ("EXDEV", OSError, "Invalid cross-device link"),
    20: ("ENOTDIR", NotADirectoryError, "Not a directory"),
    21: ("EISDIR", IsADirectoryError, "Is a directory"),
    22: ("EINVAL", OSError, "Invalid argument"),
    25: ("ENOTTY", OSError, "Inappropriate ioctl for device"),
    28: ("ENOSPC", OSError, "No space left on device"),
    36: ("ENAMETOOLONG", OSError, "File name too long"),
    39: ("ENOTEMPTY", OSError, "Directory not empty"),
    40: ("ELOOP", OSError, "Too many levels of symbolic links"),
}


def error(number: int, path: object = None, other: object = None) -> OSError:
    _, kind, text = ERRORS[number]
    if other is not None:
        return kind(number, text, path, None, other)
    return kind(number, text) if path is None else kind(number, text, path)


def checked(answer: Any, path: object = None, other: object = None) -> Any:
    if type(answer) is int and answer < 0:
        raise error(-answer, path, other)
    return answer


def fspath(path: Any) -> Any:
    if isinstance(path, (str, bytes)):
        return path
    method = getattr(type(path), "__fspath__", None)
    if method is None:
        raise TypeError(f"expected str, bytes or os.PathLike object, not {type(path).__name__}")
    result = method(path)
    if not isinstance(result, (str, bytes)):
        raise TypeError(
            f"expected {type(path).__name__}.__fspath__() to return str or bytes, "
            f"not {type(result).__name__}"
        )
    return result


def as_text(path: str | bytes) -> str:
    text = path.decode() if isinstance(path, bytes) else path
    if "\0" in text:
        raise ValueError("embedded null byte")
    return text


def as_bytes(data: Any) -> bytes:
    if type(data) is bytes:
        return data
    _photofinish.read(data)
    try:
        return bytes(memoryview(data))
    except TypeError:
        raise TypeError(f"a bytes-like object is required, not '{type(data).__name__}'") from None


def as_integer(number: Any) -> int:
    if not hasattr(type(number), "__index__"):
        raise TypeError(f"'{type(number).__name__}' object cannot be interpreted as an integer")
    return int(number.__index__())
