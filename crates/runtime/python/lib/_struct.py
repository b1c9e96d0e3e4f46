"""The functions under `struct`. This module is instrumented, so using a buffer is a step."""

import _binary

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Buffer, Iterator
    from typing import Any

__all__ = [
    "Struct",
    "calcsize",
    "error",
    "iter_unpack",
    "pack",
    "pack_into",
    "unpack",
    "unpack_from",
]

error = _binary.StructError


class Struct:
    def __init__(self, format: str | bytes) -> None:
        if not isinstance(format, (str, bytes)):
            kind = type(format).__name__
            raise TypeError(f"Struct() argument 1 must be a str or bytes object, not {kind}")
        self._code = format.encode("ascii") if isinstance(format, str) else format
        self.format = self._code.decode("ascii")
        self.size, self._count = _binary.measure(self._code)

    def __repr__(self) -> str:
        return f"Struct({self.format!r})"

    def pack(self, *values: object) -> bytes:
        if len(values) != self._count:
            raise error(f"pack expected {self._count} items for packing (got {len(values)})")
        return _binary.pack(self._code, values)

    def unpack(self, buffer: Buffer, /) -> tuple[Any, ...]:
        return _binary.unpack(self._code, _bytes(buffer))

    def pack_into(self, buffer: Any, offset: int, /, *values: object) -> None:
        packed = self.pack(*values)
        if not isinstance(buffer, (bytearray, memoryview)):
            kind = type(buffer).__name__
            raise TypeError(f"argument must be read-write bytes-like object, not {kind}")
        start = self._start("pack_into", "packing", len(buffer), offset)
        buffer[start : start + self.size] = packed

    def unpack_from(self, buffer: Buffer, offset: int = 0) -> tuple[Any, ...]:
        data = _bytes(buffer)
        start = self._start("unpack_from", "unpacking", len(data), offset)
        return self.unpack(data[start : start + self.size])

    def iter_unpack(self, buffer: Buffer, /) -> Iterator[tuple[Any, ...]]:
        length = len(_bytes(buffer))
        if not self.size:
            raise error("cannot iteratively unpack with a struct of length 0")
        if length % self.size:
            raise error(f"iterative unpacking requires a buffer of a multiple of {self.size} bytes")
        return (self.unpack_from(buffer, start) for start in range(0, length, self.size))

    def _start(self, function: str, action: str, length: int, offset: int) -> int:
        if offset < -length:
            raise error(f"offset {offset} out of range for {length}-byte buffer")
        start = offset + length if offset < 0 else offset
        if start + self.size > length:
            raise error(
                f"{function} requires a buffer of at least {start + self.size} bytes for {action} "
                f"{self.size} bytes at offset {start} (actual buffer size is {length})"
            )
        return start


def _bytes(buffer: Any) -> bytes:
    if not isinstance(buffer, (bytes, bytearray, memoryview)):
        raise TypeError(f"a bytes-like object is required, not '{type(buffer).__name__}'")
    return bytes(buffer)


def calcsize(format: str | bytes, /) -> int:
    return Struct(format).size


def pack(format: str | bytes, /, *values: object) -> bytes:
    return Struct(format).pack(*values)


def unpack(format: str | bytes, buffer: Buffer, /) -> tuple[Any, ...]:
    return Struct(format).unpack(buffer)


def pack_into(format: str | bytes, buffer: Buffer, offset: int, /, *values: object) -> None:
    Struct(format).pack_into(buffer, offset, *values)


def unpack_from(format: str | bytes, /, buffer: Buffer, offset: int = 0) -> tuple[Any, ...]:
    return Struct(format).unpack_from(buffer, offset)


def iter_unpack(format: str | bytes, buffer: Buffer, /) -> Iterator[tuple[Any, ...]]:
    return Struct(format).iter_unpack(buffer)


def _clearcache() -> None:
    """There is none."""
