"""The common hash functions. This module is instrumented, so an `update` is a step."""

import _photofinish
from _digests import digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Buffer, Callable

_BLOCK_SIZES = {"md5": 64, "sha1": 64, "sha224": 64, "sha256": 64, "sha384": 128, "sha512": 128}
algorithms_available = algorithms_guaranteed = set(_BLOCK_SIZES)


def _append(pieces: list[bytes], data: Buffer) -> None:
    pieces.append(b"" + data)


class HASH:
    def __init__(self, name: str, pieces: list[bytes]) -> None:
        self.name = name
        self._pieces = pieces

    @property
    def block_size(self) -> int:
        return _BLOCK_SIZES[self.name]

    @property
    def digest_size(self) -> int:
        return len(digest(self.name, b"") or b"")

    def update(self, data: Buffer, /) -> None:
        if isinstance(data, str):
            raise TypeError("Strings must be encoded before hashing")
        # CPython reads the data while it holds the hash's lock.
        pieces, write, at_once = self._pieces, _photofinish.write, _photofinish.unobserved
        append = _append
        write(pieces, "update", data)
        at_once(append, pieces, data)

    def digest(self) -> bytes:
        return digest(self.name, b"".join(self._pieces)) or b""

    def hexdigest(self) -> str:
        return self.digest().hex()

    def copy(self) -> HASH:
        return HASH(self.name, self._pieces.copy())


def new(name: str, data: Buffer = b"", *, usedforsecurity: bool = True) -> HASH:
    if name.lower() not in _BLOCK_SIZES:
        _photofinish.unsupported(f"The hash function {name} is not available. Use sha256.")
    made = HASH(name.lower(), [])
    made.update(data)
    return made


def _constructor(name: str) -> Callable[..., HASH]:
    return lambda data=b"", *, usedforsecurity=True: new(name, data)


md5, sha1, sha224, sha256, sha384, sha512 = map(_constructor, _BLOCK_SIZES)
