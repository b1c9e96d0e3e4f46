"""Exit handlers, which belong to one run."""

import _photofinish

import _run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def register[F: Callable[..., object]](function: F, /, *args: object, **kwargs: object) -> F:
    if not callable(function):
        raise TypeError("the first argument must be callable")
    # The library's own handlers only flush files, and an import happens in one run alone.
    if not _photofinish.importing():
        _run.counters.step()
        _run.exit_handlers.append((function, args, kwargs))
        _photofinish.changed()
    return function


def unregister(function: object, /) -> None:
    _run.counters.step()
    _run.exit_handlers[:] = [entry for entry in _run.exit_handlers if entry[0] != function]
