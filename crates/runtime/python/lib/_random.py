"""The generator under `random`. The module's own functions give each thread its own sequence."""

import _mersenne
import _photofinish
from _photofinish import Gates, thread_state

import _steps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, MutableSequence, Sequence
    from typing import Any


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
    state: Any = thread_state()
    if entropy not in state:
        state[entropy] = _seeded(_photofinish.thread_seed() | 1 << 64)
    _photofinish.changed()
    return _bits(state[entropy], bits)


class _Stream:
    def __init__(self, seed: int) -> None:
        self.twister = _seeded(seed)
        self.spare_gauss: float | None = None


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
        if self.__gates is not None:
            self.__gates.step()
            self.__gates.set(0)
            return self.__stream
        if _photofinish.importing():
            return self.__stream
        _photofinish.changed()
        state: Any = thread_state()
        stream: _Stream | None = state.get(Random)
        if stream is None:
            stream = state[Random] = _Stream(_photofinish.thread_seed())
        return stream

    def seed(self, n: object = None, /) -> None:
        if n is None:
            n = entropy(64)
        self.__use().twister = _seeded(abs(n) if isinstance(n, int) else hash(n) % 2**64)

    def random(self) -> float:
        _photofinish.drew_random()
        return self.__use().twister.random()

    def getrandbits(self, k: int, /) -> int:
        if k < 0:
            raise ValueError("Cannot convert negative int")
        _photofinish.drew_random()
        return _bits(self.__use().twister, k)

    def getstate(self) -> tuple[int, ...]:
        return tuple(self.__use().twister.state())

    def setstate(self, state: tuple[int, ...], /) -> None:
        if not isinstance(state, tuple):
            raise TypeError("state vector must be a tuple")
        self.__use().twister = _mersenne.restored(state)

    @property
    def gauss_next(self) -> float | None:
        return self.__use().spare_gauss

    @gauss_next.setter
    def gauss_next(self, value: float | None) -> None:
        self.__use().spare_gauss = value


def adapt(random: Any) -> None:
    """`random` is not instrumented, so what it does to the script's lists is made to show."""

    def choice(self: Any, seq: Sequence[object]) -> object:
        if not _steps.length(seq):
            raise IndexError("Cannot choose from an empty sequence")
        return _steps.item(seq, self._randbelow(_steps.length(seq)))

    def shuffle(self: Any, x: MutableSequence[object]) -> None:
        for last in reversed(range(1, _steps.length(x))):
            _steps.swap(x, last, self._randbelow(last + 1))

    def reading(method: Callable[..., object]) -> Callable[..., object]:
        def read_first(self: object, *args: object, **kwargs: object) -> object:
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
