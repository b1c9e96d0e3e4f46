"""Handlers can be set, as scripts that stop cleanly on Ctrl-C do, but no signal ever arrives."""

from __future__ import annotations

from enum import IntEnum

import _photofinish

import _run
from _boot.refusals import PROCESSES, refusing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

# Linux's signals, numbered from 1.
_DESCRIPTIONS = {
    "SIGHUP": "Hangup",
    "SIGINT": "Interrupt",
    "SIGQUIT": "Quit",
    "SIGILL": "Illegal instruction",
    "SIGTRAP": "Trace/breakpoint trap",
    "SIGABRT": "Aborted",
    "SIGBUS": "Bus error",
    "SIGFPE": "Floating point exception",
    "SIGKILL": "Killed",
    "SIGUSR1": "User defined signal 1",
    "SIGSEGV": "Segmentation fault",
    "SIGUSR2": "User defined signal 2",
    "SIGPIPE": "Broken pipe",
    "SIGALRM": "Alarm clock",
    "SIGTERM": "Terminated",
    "SIGSTKFLT": "Stack fault",
    "SIGCHLD": "Child exited",
    "SIGCONT": "Continued",
    "SIGSTOP": "Stopped (signal)",
    "SIGTSTP": "Stopped",
    "SIGTTIN": "Stopped (tty input)",
    "SIGTTOU": "Stopped (tty output)",
    "SIGURG": "Urgent I/O condition",
    "SIGXCPU": "CPU time limit exceeded",
    "SIGXFSZ": "File size limit exceeded",
    "SIGVTALRM": "Virtual timer expired",
    "SIGPROF": "Profiling timer expired",
    "SIGWINCH": "Window changed",
    "SIGIO": "I/O possible",
    "SIGPWR": "Power failure",
    "SIGSYS": "Bad system call",
}
_NUMBERS = {name: number for number, name in enumerate(_DESCRIPTIONS, 1)}
_NUMBERS.update(SIGRTMIN=34, SIGRTMAX=64, SIGIOT=6, SIGCLD=17, SIGPOLL=29)

Signals = IntEnum("Signals", _NUMBERS, module=__name__)  # type: ignore[misc]


class Handlers(IntEnum):
    SIG_DFL = 0
    SIG_IGN = 1


class Sigmasks(IntEnum):
    SIG_BLOCK = 0
    SIG_UNBLOCK = 1
    SIG_SETMASK = 2


class ItimerError(OSError):
    pass


globals().update(Signals.__members__)
SIGINT, SIGKILL, SIGSTOP = Signals["SIGINT"], Signals["SIGKILL"], Signals["SIGSTOP"]
SIG_DFL, SIG_IGN = Handlers
SIG_BLOCK, SIG_UNBLOCK, SIG_SETMASK = Sigmasks
ITIMER_REAL, ITIMER_VIRTUAL, ITIMER_PROF = range(3)
NSIG = 65

_REASON = "No signal reaches a script here. Use a threading.Timer or an Event."
for _name in """alarm getitimer pause pthread_sigmask raise_signal set_wakeup_fd setitimer
    siginterrupt sigpending sigtimedwait sigwait sigwaitinfo""".split():
    globals()[_name] = refusing(f"signal.{_name}", _REASON)
pthread_kill = refusing("signal.pthread_kill", PROCESSES)

_MEMBERS = {int(member): member for member in Signals}
# The C library keeps these two for itself.
_RESERVED = (32, 33)
_handlers: dict[int, object] = {}


def default_int_handler(signalnum: int, frame: object, /) -> NoReturn:
    raise KeyboardInterrupt


_AT_START: dict[int, object] = {
    SIGINT: default_int_handler,
    Signals["SIGPIPE"]: SIG_IGN,
    Signals["SIGXFSZ"]: SIG_IGN,
}


def _checked(number: Any) -> int:
    if not hasattr(type(number), "__index__"):
        raise TypeError(f"'{type(number).__name__}' object cannot be interpreted as an integer")
    if not 0 < (index := int(number)) < NSIG:
        raise ValueError("signal number out of range")
    return index


def getsignal(signalnum: int) -> object:
    number = _checked(signalnum)
    if _photofinish.current() is not _run.main_thread:
        # Only the main thread can set one, so only it can read one with no step.
        _photofinish.untracked("asks for a signal's handler outside the main thread")
    return _handlers.get(number, _AT_START.get(number, SIG_DFL))


def signal(signalnum: int, handler: object) -> object:
    if _photofinish.current() is not _run.main_thread:
        raise ValueError("signal only works in main thread of the main interpreter")
    number = _checked(signalnum)
    if isinstance(handler, int) and handler in (SIG_DFL, SIG_IGN):
        handler = SIG_IGN if handler else SIG_DFL
    elif not callable(handler):
        raise TypeError(
            "signal handler must be signal.SIG_IGN, signal.SIG_DFL, or a callable object"
        )
    if number in (SIGKILL, SIGSTOP, *_RESERVED):
        raise OSError(22, "Invalid argument")
    previous = getsignal(number)
    _handlers[number] = handler
    _photofinish.changed()
    _photofinish.after_run(_handlers.clear)
    return previous


def strsignal(signalnum: int, /) -> str:
    number = _checked(signalnum)
    if number in _RESERVED:
        return f"Unknown signal {number}"
    if number > _RESERVED[-1]:
        return f"Real-time signal {number - _NUMBERS['SIGRTMIN']}"
    return _DESCRIPTIONS[_MEMBERS[number].name]


def valid_signals() -> set[int]:
    return {_MEMBERS.get(number, number) for number in range(1, NSIG) if number not in _RESERVED}


_NOT_OURS = ("IntEnum", "PROCESSES", "TYPE_CHECKING", "annotations", "refusing")
__all__ = [name for name in dir() if name[0] != "_" and name not in _NOT_OURS]
