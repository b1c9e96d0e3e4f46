"""The hash functions under `hashlib`."""

def digest(name: str, data: bytes, /) -> bytes | None:
    """`None` if there is no such function."""
