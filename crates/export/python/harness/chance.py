"""Gives each thread the random values that it had, and then others that are always the same."""

import os
import random
from collections.abc import Callable
from typing import Any

from .baton import Baton
from .waits import replace


def share_chance(baton: Baton) -> None:
    draws = {thread: list(reversed(it)) for thread, it in baton.plan.draws.items()}
    spare, kind = random.Random(0), random.Random
    real_seed, real_random, real_bits = kind.seed, kind.random, kind.getrandbits

    def draw(generator: object, real: Callable[..., Any], *bits: int) -> Any:
        if getattr(generator, "is_seeded", False):
            return real(generator, *bits)
        left = draws.get(baton.runners.index(baton.holder))
        value: Any = left.pop() if left else None
        fits = type(value) is int and value >> bits[0] == 0 if bits else type(value) is float
        return value if fits else real(spare, *bits)

    def seed(generator: Any, a: Any = None, version: int = 2) -> None:
        generator.is_seeded = a is not None
        real_seed(generator, a, version)

    def urandom(size: int) -> bytes:
        return int.to_bytes(draw(None, real_bits, size * 8), size)

    replace(kind, seed=seed, random=lambda it: draw(it, real_random))
    replace(kind, getrandbits=lambda it, bits: draw(it, real_bits, bits))
    shared = vars(random)["_inst"]
    replace(random, seed=shared.seed, random=shared.random, getrandbits=shared.getrandbits)
    replace(random, _urandom=urandom)
    replace(os, urandom=urandom)
