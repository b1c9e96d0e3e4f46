"""`open`."""

from _files.binary import BufferedRandom, BufferedReader, BufferedWriter, FileIO
from _files.errors import as_integer
from _files.text import TextIOWrapper

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

DEFAULT_BUFFER_SIZE = 128 * 1024
_LARGEST_BUFFER = 2**30


def _check_mode(mode: str) -> None:
    if not isinstance(mode, str):
        raise TypeError(f"open() argument 'mode' must be str, not {type(mode).__name__}")
    letters = set(mode)
    if len(letters) < len(mode) or not letters.issubset("axrwb+t"):
        raise ValueError(f"invalid mode: {mode!r}")
    if "t" in letters and "b" in letters:
        raise ValueError("can't have text and binary mode at once")
    if len(letters.intersection("axrw")) > 1:
        raise ValueError("must have exactly one of create/read/write/append mode")


def open(
    file: Any,
    mode: str = "r",
    buffering: int = -1,
    encoding: str | None = None,
    errors: str | None = None,
    newline: str | None = None,
    closefd: bool = True,
    opener: Callable[[Any, int], int] | None = None,
) -> Any:
    _check_mode(mode)
    buffering, is_binary = as_integer(buffering), "b" in mode
    for name, given in ("an encoding", encoding), ("an errors", errors), ("a newline", newline):
        if is_binary and given is not None:
            raise ValueError(f"binary mode doesn't take {name} argument")
    raw = FileIO(file, mode.replace("t", ""), closefd, opener)
    if buffering == 0:
        if not is_binary:
            raise ValueError("can't have unbuffered text I/O")
        return raw
    capacity = min(buffering, _LARGEST_BUFFER) if buffering > 1 else DEFAULT_BUFFER_SIZE
    kind = BufferedRandom if "+" in mode else BufferedReader if "r" in mode else BufferedWriter
    buffer = kind(raw, capacity)
    if is_binary:
        return buffer
    return TextIOWrapper(buffer, mode, encoding, errors, newline, buffering == 1)


def open_code(path: str) -> Any:
    return open(path, "rb")
