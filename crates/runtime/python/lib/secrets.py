"""Tokens that are fixed by the check's seed, as `os.urandom` is."""

import os
from _operator import _compare_digest as compare_digest
from random import SystemRandom

import _binary

__all__ = [
    "SystemRandom",
    "choice",
    "compare_digest",
    "randbelow",
    "randbits",
    "token_bytes",
    "token_hex",
    "token_urlsafe",
]

DEFAULT_ENTROPY = 32
_generator = SystemRandom()
choice = _generator.choice
randbits = _generator.getrandbits


def randbelow(exclusive_upper_bound: int) -> int:
    if exclusive_upper_bound <= 0:
        raise ValueError("Upper bound must be positive.")
    return _generator.randrange(exclusive_upper_bound)


def token_bytes(nbytes: int | None = None) -> bytes:
    return os.urandom(DEFAULT_ENTROPY if nbytes is None else nbytes)


def token_hex(nbytes: int | None = None) -> str:
    return token_bytes(nbytes).hex()


def token_urlsafe(nbytes: int | None = None) -> str:
    digits = _binary.to_base64(token_bytes(nbytes)).decode()
    return digits.rstrip("=").replace("+", "-").replace("/", "_")
