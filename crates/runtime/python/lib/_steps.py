"""The runtime's only instrumented code: what it does to the script's objects on its behalf."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, MutableSequence, Sequence
    from typing import Any


def call(function: Callable[..., Any], args: Iterable[Any], kwargs: dict[str, Any]) -> Any:
    return function(*args, **kwargs)


def to_list[T](items: Iterable[T]) -> list[T]:
    return list(items)


def rows(columns: Iterable[Iterable[Any]]) -> Iterable[tuple[Any, ...]]:
    for row in zip(*columns, strict=False):  # noqa: UP028 (each turn must be a step)
        yield row


def length(items: Sequence[Any]) -> int:
    return len(items)


def item[T](items: Sequence[T], index: int) -> T:
    return items[index]


def swap(items: MutableSequence[Any], first: int, second: int) -> None:
    items[first], items[second] = items[second], items[first]


def get(owner: object, name: str) -> Any:
    return getattr(owner, name)


def put(owner: object, name: str, value: object) -> None:
    setattr(owner, name, value)


def put_item(table: dict[str, Any], key: str, value: object) -> None:
    table[key] = value


def offer_item(table: dict[str, Any], key: str, value: object) -> Any:
    return table.setdefault(key, value)


def drop_item(table: dict[str, Any], key: str) -> None:
    table.pop(key, None)


def fire(timer: Any) -> None:
    timer.function(*timer.args, **timer.kwargs)


def is_enabled_for(logger: Any, level: int) -> Any:
    if logger.disabled or logger.manager.disable >= level:
        return False
    return level >= logger.getEffectiveLevel()
