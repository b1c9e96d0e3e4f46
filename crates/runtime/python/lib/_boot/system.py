"""Makes `sys` the same on every host, and keeps what a run sets in it from the next run."""

import builtins
import errno
import sys

import _photofinish

import _keyboard
from _boot import mentions
from _boot.refusals import DEEPEST

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

_DEFAULT_SWITCH_INTERVAL = 0.005
_switch_interval = _DEFAULT_SWITCH_INTERVAL
_set_recursion_limit = sys.setrecursionlimit
_set_digit_limit = sys.set_int_max_str_digits
# Linux's numbers, on every host. The interpreter has none in a browser.
_ERROR_CODES = {
    "EPERM": 1,
    "ENOENT": 2,
    "EINTR": 4,
    "EIO": 5,
    "EBADF": 9,
    "EAGAIN": 11,
    "ENOMEM": 12,
    "EACCES": 13,
    "EBUSY": 16,
    "EEXIST": 17,
    "ENOTDIR": 20,
    "EISDIR": 21,
    "EINVAL": 22,
    "ENOSPC": 28,
    "EPIPE": 32,
    "EDEADLK": 35,
    "ECONNRESET": 104,
    "ETIMEDOUT": 110,
    "ECONNREFUSED": 111,
}


def getswitchinterval() -> float:
    return _switch_interval


def setswitchinterval(interval: float, /) -> None:
    """Only remembered: every switch is searched anyway."""
    global _switch_interval
    if interval <= 0:
        raise ValueError("switch interval must be strictly positive")
    _switch_interval = float(interval)
    _photofinish.after_run(_restore_switch_interval)


def _restore_switch_interval() -> None:
    global _switch_interval
    _switch_interval = _DEFAULT_SWITCH_INTERVAL


def setrecursionlimit(limit: int, /) -> None:
    _set_recursion_limit(min(limit, DEEPEST) if isinstance(limit, int) else limit)
    _photofinish.share_recursion_limit()
    _photofinish.untracked_if_concurrent("sets the recursion limit while threads are running")


def set_int_max_str_digits(maxdigits: int) -> None:
    _set_digit_limit(maxdigits)
    _photofinish.after_run(lambda: _set_digit_limit(sys.int_info.default_max_str_digits))


def unraisablehook(unraisable: Any, /) -> None:
    """Must not raise, or the interpreter writes to the host's own output."""
    try:
        if issubclass(unraisable.exc_type, Exception):
            message = _photofinish.unobserved(str, unraisable.exc_value)
            kind = unraisable.exc_type.__name__
            _photofinish.stderr.write(f"Exception ignored in a finaliser: {kind}: {message}\n")
    except BaseException:
        return


def _is_gil_enabled() -> bool:
    return False


def _exit(code: object = None) -> NoReturn:
    raise SystemExit(code)


def begin_script() -> None:
    """Comes before the script's modules are imported, as they may read its arguments."""
    mentions.forget()
    sys.argv = ["script.py", *_photofinish.given_arguments()]
    sys.orig_argv = ["python", *sys.argv]


def install() -> None:
    vars(sys).update(
        _base_executable="",
        _is_gil_enabled=_is_gil_enabled,
        _stdlib_dir=None,
        __stderr__=_photofinish.stderr,
        __stdin__=_keyboard.stdin,
        __stdout__=_photofinish.stdout,
        __unraisablehook__=unraisablehook,
        argv=["script.py"],
        base_exec_prefix="",
        base_prefix="",
        exec_prefix="",
        executable="",
        getswitchinterval=getswitchinterval,
        orig_argv=["python", "script.py"],
        platform="linux",
        prefix="",
        set_int_max_str_digits=set_int_max_str_digits,
        setrecursionlimit=setrecursionlimit,
        setswitchinterval=setswitchinterval,
        stderr=_photofinish.stderr,
        stdin=_keyboard.stdin,
        stdout=_photofinish.stdout,
        unraisablehook=unraisablehook,
    )
    vars(errno).update(_ERROR_CODES)
    vars(builtins).update(exit=_exit, input=_keyboard.input, quit=_exit)
