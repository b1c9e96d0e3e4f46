"""The loop that scripts are given, which adds signal handlers, and the policy that makes it."""

from __future__ import annotations

import signal

import _photofinish

import _run
from _boot import mentions
from _insides import glance, touch

from . import events
from .base_events import BaseEventLoop, is_coroutine_or_its_function

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_HAS_SET_LOOP = object()
_MAKES_LOOP = (
    "The script asks for an event loop before there is one, as asyncio.get_event_loop() allowed "
    "up to Python 3.13. Photofinish made one, but 3.14 raises RuntimeError: use asyncio.run()."
)


class _UnixSelectorEventLoop(BaseEventLoop):
    def __init__(self, selector: object = None) -> None:
        super().__init__()
        self._signals: set[int] = set()

    def close(self) -> None:
        super().close()
        glance(self._settings)
        for number in tuple(self._signals):
            self.remove_signal_handler(number)

    def add_signal_handler(self, sig: int, callback: object, *args: object) -> None:
        """No signal ever arrives."""
        if is_coroutine_or_its_function(callback):
            raise TypeError("coroutines cannot be used with add_signal_handler()")
        _check_signal(sig)
        glance(self._gates)
        if self._closed:
            raise RuntimeError("Event loop is closed")
        if _photofinish.current() is not _run.main_thread:
            raise RuntimeError("set_wakeup_fd only works in main thread of the main interpreter")
        if sig in (signal.SIGKILL, signal.SIGSTOP):
            raise RuntimeError(f"sig {sig:d} cannot be caught")
        signal.signal(sig, _sighandler_noop)
        touch(self._settings)
        self._signals.add(sig)

    def remove_signal_handler(self, sig: int) -> bool:
        _check_signal(sig)
        touch(self._settings)
        if sig not in self._signals:
            return False
        self._signals.remove(sig)
        signal.signal(sig, signal.default_int_handler if sig == signal.SIGINT else signal.SIG_DFL)
        return True


def _check_signal(number: object) -> None:
    if not isinstance(number, int):
        raise TypeError(f"sig must be an int, not {number!r}")
    if number not in signal.valid_signals():
        raise ValueError(f"invalid signal number {number}")


def _sighandler_noop(signum: int, frame: object) -> None:
    """What `signal.getsignal` gives for a signal that a loop handles."""


class _DefaultEventLoopPolicy(events._BaseDefaultEventLoopPolicy):
    _loop_factory = _UnixSelectorEventLoop

    def get_event_loop(self) -> Any:
        """Up to 3.13, this made a loop for a main thread that had never set one."""
        try:
            return super().get_event_loop()
        except RuntimeError:
            is_main = _photofinish.current() is _run.main_thread
            if not is_main or _HAS_SET_LOOP in _photofinish.thread_state() or _expects_no_loop():
                raise
        _photofinish.remark(_MAKES_LOOP)
        loop = self.new_event_loop()
        self.set_event_loop(loop)
        return loop

    def set_event_loop(self, loop: Any) -> None:
        super().set_event_loop(loop)
        _photofinish.thread_state()[_HAS_SET_LOOP] = True


def _expects_no_loop() -> bool:
    """Whether the script catches the error, as one that is written for 3.14 does."""
    return any(
        it.name.endswith(".get_event_loop") and "RuntimeError" in it.caught
        for it in mentions.of_script()
    )


_usual_policy = _DefaultEventLoopPolicy()


def use_policy(policy: object) -> None:
    """For the rest of this run. None stands for a fresh one of the usual kind."""
    if policy is not None and not isinstance(policy, events._AbstractEventLoopPolicy):
        raise TypeError(
            "policy must be an instance of AbstractEventLoopPolicy or None, "
            f"not '{type(policy).__name__}'"
        )
    _photofinish.untracked_if_concurrent("sets asyncio's policy while threads are running")
    chosen = _DefaultEventLoopPolicy() if policy is None else policy
    events._event_loop_policy = chosen  # type: ignore[attr-defined]
    _photofinish.after_run(use_usual_policy)


def use_usual_policy() -> None:
    events._event_loop_policy = _usual_policy  # type: ignore[attr-defined]
