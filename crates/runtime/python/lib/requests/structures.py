"""The mapping that holds headers."""

from collections.abc import Iterator, MutableMapping

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class CaseInsensitiveDict(MutableMapping):  # type: ignore[type-arg]
    def __init__(self, data: Any = None, **more: object) -> None:
        self._store = {name.lower(): (name, it) for name, it in dict(data or (), **more).items()}

    def __getitem__(self, name: str) -> Any:
        return self._store[name.lower()][1]

    def __setitem__(self, name: str, value: object) -> None:
        self._store[name.lower()] = name, value

    def __delitem__(self, name: str) -> None:
        del self._store[name.lower()]

    def __iter__(self) -> Iterator[str]:
        return (name for name, _ in self._store.values())

    def __len__(self) -> int:
        return len(self._store)

    def __repr__(self) -> str:
        return repr(dict(self._store.values()))

    def copy(self) -> "CaseInsensitiveDict":
        return CaseInsensitiveDict(self._store.values())
