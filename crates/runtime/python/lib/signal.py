"""Handlers can be set, as scripts that stop cleanly on Ctrl-C do, but no signal ever arrives."""

import _photofinish

from _boot.refusals import PROCESSES, refusing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

SIG_DFL, SIG_IGN = 0, 1
SIGHUP, SIGINT, SIGQUIT, SIGKILL, SIGUSR1, SIGUSR2 = 1, 2, 3, 9, 10, 12
SIGPIPE, SIGALRM, SIGTERM = 13, 14, 15

_REASON = "No signal reaches a script here. Use a threading.Timer or an Event."
alarm = refusing("signal.alarm", _REASON)
pause = refusing("signal.pause", _REASON)
raise_signal = refusing("signal.raise_signal", _REASON)
setitimer = refusing("signal.setitimer", _REASON)
pthread_kill = refusing("signal.pthread_kill", PROCESSES)
_handlers: dict[int, object] = {}


def default_int_handler(number: int, frame: object, /) -> NoReturn:
    raise KeyboardInterrupt


def getsignal(number: int) -> object:
    return _handlers.get(number, default_int_handler if number == SIGINT else SIG_DFL)


def signal(number: int, handler: object) -> object:
    import threading

    if threading.current_thread() is not threading.main_thread():
        raise ValueError("signal only works in main thread of the main interpreter")
    previous = getsignal(number)
    _handlers[number] = handler
    _photofinish.after_run(_handlers.clear)
    return previous
