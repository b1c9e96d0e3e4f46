"""What a script cannot have, and what it is told when it asks."""

import builtins
import sys

import _photofinish

from _boot import obstacles, removed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import NoReturn

FILES = "A script has only plain files here. Use one of those, or a dict, in its place."
NETWORK, PROCESSES = obstacles.NETWORK, obstacles.PROCESSES
DEBUGGER = "A script has no debugger here. Remove the call."
INSPECTION = "A script cannot trace or inspect running threads here."

_MODELLED = ("threading", "queue", "concurrent")
_STAND_INS = ("multiprocessing.", "requests.", "urllib.request", "_keyboard")
_PRIVATE_NAMES = """_action _bootstrap _bootstrap_inner _broken _cond _condition _done_callbacks
    _flag _ident _idle_semaphore _invoke_excepthook _is_owned _native_id _parties _shutdown_lock
    _started _threads _waiters _work_queue""".split()
# What a gap in the interpreter or in a stand-in raises.
_SLIPS = (AttributeError, NameError, NotImplementedError, SystemError, TypeError)
# These only call what the script gave them, so an error there is in the call that it asked for.
_CALLERS = ("_calls", "_steps")
_FOREIGN_NAMES = {
    "display": "belongs to notebooks. Use print in its place",
    "get_ipython": "belongs to notebooks. Remove the line",
    **{
        old: f"is Python 2, and Photofinish runs Python 3: use {new}"
        for old, new in (
            ("basestring", "str"),
            ("long", "int"),
            ("raw_input", "input"),
            ("unichr", "chr"),
            ("unicode", "str"),
            ("xrange", "range"),
        )
    },
}
# The interpreter frees a traceback by recursion, so a much longer one would overflow the stack.
DEEPEST = 30_000
TOO_DEEP = (
    "The script's calls nest more deeply than the stack here allows, though CPython might go on. "
    "A browser's stack is much smaller than the photofinish command's."
)
TOO_WIDE = "In a browser, lengths and indexes must fit in 32 bits. The photofinish command has 64."


def gap_behind(error: BaseException) -> str | None:
    """Why an uncaught exception may be one that CPython would not raise."""
    kind = type(error)
    if isinstance(error, ModuleNotFoundError):
        return obstacles.of_module(error.name) if error.name else None
    if obsolete := removed.behind(error):
        return obsolete
    if kind is MemoryError:
        return "The script asks for more memory than the limit of 1 GiB."
    if kind is RecursionError and _ran_out_of_stack(error):
        return TOO_DEEP
    if kind is OverflowError and sys.maxsize < 2**32 and "size" in str(error):
        return TOO_WIDE
    if kind is LookupError and str(error).startswith("unknown encoding"):
        return f"Only UTF-8, ASCII and Latin-1 are available ({error})."
    module = name = None
    if isinstance(error, ImportError):
        module, name = error.name, getattr(error, "name_from", None)
    elif isinstance(error, AttributeError) and type(error.obj) is type(sys):
        module, name = vars(error.obj).get("__name__"), error.name
    elif isinstance(error, AttributeError) and _is_private_to_cpython(error.obj, error.name or ""):
        return f"{error.name} is a private part of CPython's class, which Photofinish leaves out."
    elif kind is RuntimeError and str(error).endswith("executing in another thread"):
        return f"Another thread's locals are not available. {INSPECTION}"
    elif isinstance(error, AttributeError) and type(error.obj).__module__.startswith(_STAND_INS):
        module, name = f"{type(error.obj).__module__}.{type(error.obj).__name__}", error.name
    elif kind is TypeError and "'Unavailable'" in str(error):
        return f"The script needs a value from a module that is not available: {error}."
    if isinstance(module, str) and name and _is_ours(module):
        if obsolete := removed.attribute(module, name):
            return obsolete
        return f"{module}.{name} is not available: it is misspelt, or Photofinish leaves it out."
    if isinstance(error, NameError) and error.name in _FOREIGN_NAMES:
        _photofinish.suspect(f"{error.name} {_FOREIGN_NAMES[error.name]}.")
    elif kind in _SLIPS and (module := _module_that_slipped(error)):
        _photofinish.suspect(
            f"The first run fails inside {module}, with {kind.__name__}: {error}. Either the "
            "script gives it something that it cannot take, or Photofinish's Python differs from "
            "CPython here. Run the script on CPython to tell which."
        )
    return None


def _is_ours(module: str) -> bool:
    package = module.partition(".")[0]
    if package in sys.stdlib_module_names:
        return True
    # The user may have given the real package, in place of the stand-in.
    return getattr(getattr(sys.modules.get(package), "__spec__", None), "origin", None) == "frozen"


def _module_that_slipped(error: BaseException) -> str | None:
    """The module of the library in which an error arose by itself, and not from a `raise`."""
    entry = error.__traceback__
    while entry is not None and entry.tb_next is not None:
        entry = entry.tb_next
    if entry is None or not entry.tb_frame.f_code.co_filename.startswith(
        ("<library>", "<runtime>")
    ):
        return None
    module = str(entry.tb_frame.f_globals.get("__name__"))
    calls_for_script = module in _CALLERS or entry.tb_frame.f_code.co_name in ("run", "_run")
    if calls_for_script or _photofinish.came_from_raise(error):
        return None
    return module


def _is_private_to_cpython(owner: object, name: str) -> bool:
    """The runtime's classes have only the public side of those that they stand for."""
    homes = {kind.__module__.partition(".")[0] for kind in type(owner).__mro__}
    return name in _PRIVATE_NAMES and not homes.isdisjoint(_MODELLED)


def _ran_out_of_stack(error: BaseException) -> bool:
    """Whether calls filled the host's stack before they reached Python's own recursion limit."""
    depth, entry = 0, error.__traceback__
    while entry is not None:
        depth, entry = depth + 1, entry.tb_next
    if depth > DEEPEST - 100:
        return True
    # The interpreter gives no message when the stack has no room for a frame.
    return error.args == ("",) or (depth > 50 and " exceeded " in str(error).rstrip())


def refuse(feature: str, reason: str) -> NoReturn:
    _photofinish.unsupported(f"{feature} is not available. {reason}")


def refusing(function: str, reason: str) -> Callable[..., NoReturn]:
    """A stand-in for `function` that ends the run when it is called."""

    def refused(*args: object, **kwargs: object) -> NoReturn:
        _photofinish.unsupported(_photofinish.unobserved(obstacles.of_function, function))

    obstacles.refused[function] = reason
    refused.__name__ = refused.__qualname__ = function.rpartition(".")[2]
    return refused


def install() -> None:
    vars(builtins).update(
        breakpoint=refusing("breakpoint", DEBUGGER),
    )
    for name in ("_baserepl", "breakpointhook", "__breakpointhook__"):
        setattr(sys, name, refusing(f"sys.{name}", DEBUGGER))
    for name in (
        "_current_exceptions",
        "_current_frames",
        "_setprofileallthreads",
        "_settraceallthreads",
        "addaudithook",
        "setprofile",
        "settrace",
    ):
        setattr(sys, name, refusing(f"sys.{name}", INSPECTION))
