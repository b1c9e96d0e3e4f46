"""Handles that the script is given, and so may cancel from another thread.

Those that the library keeps to itself are the plain ones of `events`, which take no steps.
"""

from __future__ import annotations

from _photofinish import Gates, current_edition, get_ident, unobserved

from _insides import glance, touch

from . import events

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_FREE = 1


class Handle(events.Handle):
    __module__ = events.__name__
    __slots__ = ("_gates",)

    def __init__(self, *details: Any) -> None:
        super().__init__(*details)
        self._gates = Gates(self, "asyncio.Handle", _FREE)

    def cancel(self) -> None:
        touch(self._gates)
        super().cancel()
        # The loop reads the flag in a step on the gates, so the step that set it is one too.
        touch(self._gates)

    def cancelled(self) -> bool:
        glance(self._gates)
        return super().cancelled()

    def _run_unless_cancelled(self) -> None:
        if current_edition():
            self._gates.look()
        if not self._cancelled:
            self._run()


class TimerHandle(events.TimerHandle):
    """Cancelling one takes a step on its loop first."""

    __module__ = events.__name__
    __slots__ = ("_gates",)

    def __init__(self, *details: Any) -> None:
        super().__init__(*details)
        self._gates = Gates(self, "asyncio.Handle", _FREE)

    def cancel(self) -> None:
        glance(self._gates)
        super().cancel()
        touch(self._gates)

    def cancelled(self) -> bool:
        glance(self._gates)
        return super().cancelled()

    _run_unless_cancelled = Handle._run_unless_cancelled


class _ThreadSafeHandle(Handle):
    """Other threads must wait for a callback that has begun, before they cancel it or ask."""

    __module__ = events.__name__
    __slots__ = ("_runner",)

    def __init__(self, *details: Any) -> None:
        super().__init__(*details)
        self._runner: int | None = None

    def _wait_for_callback(self, call: str) -> None:
        if self._runner != get_ident() and current_edition():
            self._gates.watch(_FREE, call)

    def cancel(self) -> None:
        self._wait_for_callback("cancel")
        touch(self._gates)
        unobserved(events.Handle.cancel, self)

    def cancelled(self) -> bool:
        self._wait_for_callback("cancelled")
        glance(self._gates)
        return self._cancelled

    def _run(self) -> None:
        self._runner = get_ident()
        self._gates.set_quietly(0)
        try:
            super()._run()
        finally:
            self._runner = None
            self._gates.set_quietly(_FREE)
