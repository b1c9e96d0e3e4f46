"""`gc`, with a collector that only runs when it is asked to."""

import _photofinish

from _boot.refusals import refusing

_REASON = "Its result would show the objects that Photofinish keeps."
_DEFAULTS = {"enabled": True, "threshold": (2000, 10, 0), "debug": 0}
_settings = dict(_DEFAULTS)

DEBUG_STATS, DEBUG_COLLECTABLE, DEBUG_UNCOLLECTABLE, DEBUG_SAVEALL, DEBUG_LEAK = 1, 2, 4, 32, 38
garbage: list[object] = []
callbacks: list[object] = []
get_objects = refusing("gc.get_objects", _REASON)
get_referents = refusing("gc.get_referents", _REASON)
get_referrers = refusing("gc.get_referrers", _REASON)


def _change(setting: str, value: object) -> None:
    _settings[setting] = value
    _photofinish.after_run(lambda: _settings.update(_DEFAULTS))


def collect(generation: int = 2) -> int:
    if not 0 <= generation <= 2:
        raise ValueError("invalid generation")
    if not (_photofinish.watches_deaths() and _photofinish.current_edition()):
        return 0
    if generation < 2:
        _photofinish.suspect("Only a full gc.collect() frees a reference cycle here.")
        return 0
    return _photofinish.collect_cycles()


def enable() -> None:
    _change("enabled", True)


def disable() -> None:
    _change("enabled", False)


def isenabled() -> object:
    return _settings["enabled"]


def set_threshold(*thresholds: int) -> None:
    _change("threshold", (*thresholds, 10, 0)[:3] if len(thresholds) == 1 else (*thresholds, 0)[:3])


def get_threshold() -> object:
    return _settings["threshold"]


def set_debug(flags: int, /) -> None:
    _change("debug", flags)


def get_debug() -> object:
    return _settings["debug"]


def get_count() -> tuple[int, int, int]:
    return 0, 0, 0


def freeze() -> None:
    """Nothing is collected unasked, so nothing needs sparing."""


unfreeze = freeze
