"""Base 64, hexadecimal and CRC-32. This module is instrumented, so reading a buffer is a step."""

import _binary

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Buffer
    from typing import Any

_DIGITS = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
_NOISE = bytes(range(256)).translate(None, _DIGITS + b"=")


class Error(ValueError):
    pass


class Incomplete(Exception):  # noqa: N818
    pass


def _bytes(data: Any) -> bytes:
    if not isinstance(data, (bytes, bytearray, memoryview)):
        raise TypeError(f"a bytes-like object is required, not '{type(data).__name__}'")
    return bytes(data)


def _ascii(data: Buffer | str) -> bytes:
    if not isinstance(data, str):
        return _bytes(data)
    if not data.isascii():
        raise ValueError("string argument should contain only ASCII characters")
    return data.encode()


def b2a_base64(data: Buffer, /, *, newline: bool = True) -> bytes:
    return _binary.to_base64(_bytes(data)) + (b"\n" if newline else b"")


def a2b_base64(data: Buffer | str, /, *, strict_mode: bool = False) -> bytes:
    given = _ascii(data)
    text = given.translate(None, _NOISE)
    digits = text.replace(b"=", b"")
    padding, missing = len(text) - len(text.rstrip(b"=")), -len(digits) % 4
    if strict_mode:
        if text != given:
            raise Error("Only base64 data is allowed")
        if text.startswith(b"="):
            raise Error("Leading padding not allowed")
        if len(digits) + padding != len(text):
            raise Error("Discontinuous padding not allowed")
        if padding > missing:
            raise Error("Excess padding not allowed")
    if missing == 3:
        raise Error(
            f"Invalid base64-encoded string: number of data characters ({len(digits)}) "
            "cannot be 1 more than a multiple of 4"
        )
    if padding < missing:
        raise Error("Incorrect padding")
    return _binary.from_base64(digits)


def hexlify(data: Buffer, sep: str | bytes = "", bytes_per_sep: int = 1) -> bytes:
    return (_bytes(data).hex(sep, bytes_per_sep) if sep else _bytes(data).hex()).encode()


def unhexlify(hexstr: Buffer | str, /) -> bytes:
    digits = _ascii(hexstr)
    if len(digits) % 2:
        raise Error("Odd-length string")
    if digits.translate(None, b"0123456789abcdefABCDEF"):
        raise Error("Non-hexadecimal digit found")
    return bytes.fromhex(digits.decode())


def crc32(data: Buffer, crc: int = 0, /) -> int:
    return _binary.crc32(_bytes(data), crc & 0xFFFFFFFF)


a2b_hex, b2a_hex = unhexlify, hexlify
