"""Attributes that the runtime shares between threads, tracked with as few steps as will do."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def get(owner: object, name: str) -> Any:
    return getattr(owner, name)


def put(owner: object, name: str, value: object) -> None:
    setattr(owner, name, value)
