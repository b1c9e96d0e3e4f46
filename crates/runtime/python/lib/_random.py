"""The generator under `random`.

Until a script seeds it, any value can come at any time. So each thread has a sequence of its own,
and its draws conflict with nothing. It begins another with each task or item that it takes, so a
job gets the same values from any worker. The search tries several *sets* of sequences, and in some
the draws *lean* to the ends of their ranges. After `seed(n)`, threads share CPython's one sequence.
"""

from __future__ import annotations

import _mersenne
import _photofinish
from _photofinish import Gates, drew, thread_state

import _quietly
import _steps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, MutableSequence, Sequence
    from typing import Any

_LOWEST, _HIGHEST, _ANY = range(3)
# The sets whose draws all lean one way. Of the others, two in three lean each draw at random.
_STEADY_SETS = {1: _LOWEST, 2: _HIGHEST}
# Later draws do not lean, so that a loop which retries until it is lucky comes to an end.
_LEANING_DRAWS = 16
# The same, for a loop that retries by making a new job.
_LEANING_OVER_JOBS = 64
# Numbers from a wider range serve as names, and scripts rightly expect them to differ.
_WIDEST_LEANING = 10_000
# How near a float leans to its end. Sleeps of such lengths end together, and the values differ.
_NEAR = 2.0**-38


def _seeded(seed: int) -> _mersenne.Twister:
    shifts = range(0, seed.bit_length() or 1, 32)
    return _mersenne.seeded([seed >> shift & 0xFFFFFFFF for shift in shifts])


def _bits(twister: _mersenne.Twister, count: int) -> int:
    if count <= 32:
        return twister.word() >> 32 - count if count else 0
    words = [twister.word() >> max(32 - left, 0) for left in range(count, 0, -32)]
    return int.from_bytes(b"".join(word.to_bytes(4, "little") for word in words), "little")


def entropy(bits: int) -> int:
    """In place of the host's: a sequence of the running thread that `random.seed` leaves alone."""
    if _photofinish.importing():
        return 0
    return _bits(_own_stream(entropy, _photofinish.thread_seed() | 1 << 64).twister, bits)


def _own_stream(key: object, seed: int) -> _Stream:
    _photofinish.changed()
    state: Any = thread_state()
    stream: _Stream | None = state.get(key)
    if stream is None or stream.seed != seed:
        earlier = 0 if stream is None else stream.earlier + min(stream.draws, _LEANING_DRAWS)
        stream = state[key] = _Stream(seed, by_chance=True)
        stream.earlier = earlier
    return stream


class _Stream:
    def __init__(self, seed: int, by_chance: bool = False) -> None:
        self.seed = seed
        self.twister = _seeded(seed)
        self.spare_gauss: float | None = None
        self.by_chance = by_chance
        self.draws = 0
        # How many of the draws for its thread's earlier jobs could lean.
        self.earlier = 0

    def lean(self) -> int:
        """Which way the next draw leans."""
        if not self.by_chance:
            return _ANY
        _photofinish.assume("random-values")
        self.draws += 1
        number = _photofinish.value_set()
        is_late = self.draws > _LEANING_DRAWS or self.earlier > _LEANING_OVER_JOBS
        if is_late or number == 0 or number % 3 == 0:
            return _ANY
        return _STEADY_SETS[number] if number in _STEADY_SETS else self.twister.word() % 3


class _Shared:
    """What the module's functions use once the script has seeded them."""

    sequence: tuple[Gates, _Stream] | None = None


class Random:
    __gates: Gates | None
    __stream: _Stream

    def __new__(cls, *args: object, **kwargs: object) -> Random:
        self = object.__new__(cls)
        # The one that is made during an import serves the module's functions.
        self.__gates = None if _photofinish.importing() else Gates(self, "Random")
        self.__stream = _Stream(0)
        return self

    def __use(self) -> _Stream:
        if _photofinish.importing():
            return self.__stream
        gates, stream = self.__gates, self.__stream
        if gates is None:
            gates, stream = _quietly.get(_Shared, "sequence") or (None, stream)
        if gates is not None:
            gates.step()
            gates.set(0)
            return stream
        return _own_stream(Random, _photofinish.thread_seed())

    def __restart(self, twister: _mersenne.Twister, by_chance: bool) -> None:
        serves_module = self.__gates is None and not _photofinish.importing()
        if serves_module and _photofinish.current_edition():
            shared = None if by_chance else (Gates(self, "Random"), _Stream(0))
            if shared:
                shared[1].twister = twister
            _quietly.put(_Shared, "sequence", shared)
        else:
            stream = self.__use()
            stream.twister, stream.by_chance = twister, by_chance and not _photofinish.importing()

    def seed(self, n: object = None, /) -> None:
        key = entropy(64) if n is None else abs(n) if isinstance(n, int) else hash(n) % 2**64
        self.__restart(_seeded(key), by_chance=n is None)

    def random(self) -> float:
        stream = self.__use()
        lean, value = stream.lean(), stream.twister.random()
        if lean != _ANY:
            value = (1 + value) * _NEAR if lean == _LOWEST else 1 - (1 + value) * _NEAR
        return drew(value) if stream.by_chance else value

    def getrandbits(self, k: int, /) -> int:
        if k < 0:
            raise ValueError("Cannot convert negative int")
        stream = self.__use()
        if not stream.by_chance:
            return _bits(stream.twister, k)
        _photofinish.assume("random-values")
        return drew(_bits(stream.twister, k))

    def _leaning_below(self, n: int) -> int | None:
        """An end of `range(n)`, if this draw leans. The first set takes no step here."""
        if n > _WIDEST_LEANING or _photofinish.value_set() == 0:
            return None
        return (0, n - 1, None)[self.__use().lean()]

    def getstate(self) -> tuple[int, ...]:
        return tuple(self.__use().twister.state())

    def setstate(self, state: tuple[int, ...], /) -> None:
        if not isinstance(state, tuple):
            raise TypeError("state vector must be a tuple")
        self.__restart(_mersenne.restored(state), by_chance=False)

    @property
    def gauss_next(self) -> float | None:
        return self.__use().spare_gauss

    @gauss_next.setter
    def gauss_next(self, value: float | None) -> None:
        self.__use().spare_gauss = value


def adapt(random: Any) -> None:
    """Has ranges lean, and keeps the steps that stored schedules count."""
    below = random.Random._randbelow

    def leaning_below(self: Any, n: int) -> int:
        end = self._leaning_below(n)
        return below(self, n) if end is None else drew(end)  # type: ignore[no-any-return]

    random.Random._randbelow = leaning_below

    def chosen_below(self: Any, n: int) -> int:
        index: int = self._randbelow(n)
        _photofinish.returned("random:Random._randbelow_with_getrandbits")
        return index

    def choice(self: Any, seq: Sequence[object]) -> object:
        if not _steps.length(seq):
            raise IndexError("Cannot choose from an empty sequence")
        return _steps.item(seq, chosen_below(self, _steps.length(seq)))

    def shuffle(self: Any, x: MutableSequence[object]) -> None:
        for last in reversed(range(1, _steps.length(x))):
            _steps.swap(x, last, chosen_below(self, last + 1))

    def reading(method: Callable[..., object]) -> Callable[..., object]:
        def read_first(self: object, *args: object, **kwargs: object) -> object:
            if _photofinish.current_edition():
                return method(self, *args, **kwargs)
            _photofinish.read(*args, *kwargs.values())
            with _photofinish.atomic():
                return method(self, *args, **kwargs)

        return read_first

    replacements: dict[str, Callable[..., object]] = {
        "choice": choice,
        "choices": reading(random.Random.choices),
        "sample": reading(random.Random.sample),
        "shuffle": shuffle,
    }
    for name, method in replacements.items():
        setattr(random.Random, name, method)
        setattr(random, name, getattr(random._inst, name))
