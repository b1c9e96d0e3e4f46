"""Tokens that are fixed by the check's seed, as `os.urandom` is."""

import os
from random import SystemRandom

__all__ = ["SystemRandom", "choice", "randbelow", "randbits", "token_bytes", "token_hex"]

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
