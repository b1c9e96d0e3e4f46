"""The error for a module or function that a script cannot have, which lists all the others too.

An *obstacle* is one of those, as the script's text names it. The run ends at the first that it
meets, and a user who stubs that should not then learn of the rest one at a time.
"""

import _imp
import sys

import _photofinish

from _boot import mentions, removed

NETWORK = "A script has no sockets here. Use time.sleep() in place of the exchange."
PROCESSES = "A script cannot start or end processes here. Use threads, or a ThreadPoolExecutor."
_OTHER_CLIENTS = "Only requests and urllib.request have stand-ins."
_WINDOWS = "A script has no windows here. Use print() in place of the display."
_NATIVE = "It needs native code, which cannot run here."
_LEFT_OUT = "It is not among the standard modules that Photofinish includes."
_REASONS = {
    NETWORK: "ftplib imaplib poplib select selectors smtplib socket socketserver ssl xmlrpc",
    _OTHER_CLIENTS: "aiohttp http httpx urllib3 websockets",
    PROCESSES: "multiprocessing pty subprocess",
    _WINDOWS: "PyQt5 PyQt6 PySide6 curses matplotlib pygame tkinter turtle wx",
    _NATIVE: """PIL bz2 ctypes cv2 gevent greenlet gzip lxml lzma mmap numpy pandas psutil psycopg2
        scipy sqlite3 torch zlib""",
}
# What CPython has inside the packages that are bundled in part.
_LEFT_OUT_PARTS = {
    "asyncio": "protocols selector_events streams subprocess transports",
    "concurrent": "interpreters",
    "concurrent.futures": "process",
    "http": "client cookiejar cookies server",
    "importlib": "abc resources",
    "logging": "config",
    "multiprocessing": "connection context managers queues shared_memory sharedctypes synchronize",
    "urllib": "robotparser",
}
_NOT_ON_LINUX = ("msvcrt", "nt", "winreg", "winsound")
# The parts of those modules that are the same with no system behind them.
HARMLESS: dict[str, object] = {
    "socket.error": OSError,
    "socket.gethostname": lambda: "localhost",
    "socket.timeout": TimeoutError,
}
# Each function that ends the run when it is called, with the reason.
refused: dict[str, str] = {}


def is_left_out(name: str) -> bool:
    """Whether CPython on Linux has this module, and the bundle does not."""
    package, _, part = name.rpartition(".")
    if _is_bundled(name):
        return False
    if not package:
        return name in sys.stdlib_module_names and name not in _NOT_ON_LINUX
    return is_left_out(package) or part in _LEFT_OUT_PARTS.get(package, "").split()


def is_needed(name: str) -> bool:
    """Whether the script's text uses this module, and has no way to patch it first."""
    named = mentions.of_script()
    uses = (it for it in named if it.manner != "import" and it.name not in HARMLESS)
    can_patch = any(it.is_within("unittest.mock") for it in named)
    return not can_patch and any(it.is_within(name) for it in uses)


def of_module(name: str) -> str:
    return _with_others(name, _about_module(name))


def of_function(name: str) -> str:
    return _with_others(name, _about_function(name))


def _is_bundled(name: str) -> bool:
    return name in sys.builtin_module_names or _imp.is_frozen(name)


def _is_given(name: str) -> bool:
    files = _photofinish.given_files()
    return any(file == f"{name}.py" or file.startswith(f"{name}/") for file in files)


def _about_module(name: str) -> str:
    if obsolete := removed.module(name):
        return obsolete
    package = name.partition(".")[0]
    reason = next((it for it, names in _REASONS.items() if package in names.split()), None)
    opening, file = f"The module {name} is not available.", name.replace(".", "/") + ".py"
    if is_left_out(name):
        uses = (it for it in mentions.of_script() if it.manner != "import")
        used = next((it.name for it in uses if it.name.startswith(f"{name}.")), f"{name}.NAME")
        beside = "" if _is_bundled(package) else f"put a {file} of your own beside the script, or "
        return f"{opening} {reason or _LEFT_OUT} To stub it, {beside}use {_patch(used)}."
    if _is_bundled(package):
        return f"{opening} It is misspelt, or Photofinish leaves it out."
    if name in _NOT_ON_LINUX:
        reason = "It belongs to Windows, and a script runs as on Linux."
    stub = f"To stub it, put a {file} of your own beside the script."
    supply = "If it is pure Python, give its folder or wheel with --path, or drop it on the page."
    return f"{opening} {reason or supply} {stub}"


def _about_function(name: str) -> str:
    about = f"{name}() is not available. {refused[name]}"
    is_in_module = name.partition(".")[0] in sys.stdlib_module_names
    return f"{about} To stub it, use {_patch(name)}." if is_in_module else about


def _patch(name: str) -> str:
    return f'unittest.mock.patch("{name}")'


def _with_others(met: str, message: str) -> str:
    seen = {met, met.partition(".")[0]}
    others = []
    for mention in mentions.of_script():
        name, about = _obstacle_in(mention)
        if about and name not in seen:
            seen.add(name)
            others.append(f"Line {mention.line}: {about}")
    if not others:
        return message
    count = "one more obstacle" if len(others) == 1 else f"{len(others)} more obstacles"
    return "\n".join([message, "", f"The script has {count}.", *others])


def _obstacle_in(mention: mentions.Mention) -> tuple[str, str | None]:
    """Its name, and what to say of it if it is one."""
    parts = mention.name.split(".")
    if _is_given(parts[0]) and not _is_bundled(parts[0]):
        return mention.name, None
    for length in range(1, len(parts) + 1):
        name = ".".join(parts[:length])
        if mention.manner == "import":
            if length == 1 and _is_unknown(name) and not mention.is_optional_import():
                return name, _about_module(name)
        elif name in refused and name.partition(".")[0] in (*sys.modules, name):
            return name, _about_function(name)
        elif is_left_out(name) and mention.name not in HARMLESS:
            return name, _about_module(name)
        if obsolete := removed.attribute(".".join(parts[: length - 1]), parts[length - 1]):
            return name, None if mention.caught else obsolete
    return mention.name, None


def _is_unknown(name: str) -> bool:
    """A script can put a stub in `sys.modules`."""
    return not (_is_bundled(name) or is_left_out(name) or name in sys.modules)
