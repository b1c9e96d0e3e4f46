"""Lets a script that looks at `sys.modules` see it grow.

The library is imported ahead of the runs. For such a script, a module that it imports late is then
*hidden*, and each run puts it back with a step. What that module imported in turn stays in view.
"""

import sys

import _photofinish

import _steps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType

# CPython 3.14's own versions of the modules that are replaced here import these.
_MAYBE_LOADED = frozenset(
    """
    abc annotationlib array ast asyncio atexit base64 binascii bisect codecs codeop collections
    concurrent contextlib contextvars copy copyreg dataclasses datetime dis email enum errno fnmatch
    functools gc hashlib heapq hmac http importlib inspect io ipaddress itertools keyword linecache
    locale logging math multiprocessing operator os pickle pkgutil platform posixpath queue random
    re reprlib secrets shutil signal stat string struct sysconfig tempfile textwrap token tokenize
    traceback types urllib warnings weakref zlib
    """.split()
)
hidden: dict[str, ModuleType] = {}


def hide(name: str) -> None:
    if name in sys.modules and "." not in name and name not in _MAYBE_LOADED:
        hidden[name] = sys.modules.pop(name)


def reveal(name: object) -> ModuleType | None:
    """Gives the module if that is all there is to importing it."""
    if not isinstance(name, str):
        return None
    top = name.partition(".")[0]
    if top not in hidden:
        return None
    _photofinish.assume("imports")
    module: ModuleType = _steps.offer_item(sys.modules, top, hidden[top])
    return module if top == name and not hasattr(module, "__path__") else None
