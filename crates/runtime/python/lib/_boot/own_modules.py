"""Imports the script's own modules, as part of a run.

As in CPython, each module has a lock that is held while its body runs, and a thread that would
close a cycle of such locks takes the module half made. A module is *settled* if its import ended
while no other thread could be running. Importing that again takes no step.

Invariant: a thread learns of a module that is not settled only in a step on `_turns`.

Two threads run `import config` in a function. The first runs its body, and the second waits for it.
"""

import _frozen_importlib as machinery
import sys

import _own_modules
import _photofinish
from _photofinish import Gates, RLock

import _run
import _steps
from _boot import importer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence
    from types import ModuleType
    from typing import Any

ROOT = "/project"
_execute = exec
# Each from the root, with a slash before it.
_files: set[str] = set()
_folders: set[str] = set()
_turns: Gates
_locks: dict[str, RLock] = {}
_holders: dict[str, int] = {}
_awaited: dict[int, str] = {}


class Loader:
    @staticmethod
    def get_source(name: str) -> str | None:
        return _photofinish.source(str(sys.modules[name].__file__).removeprefix(ROOT + "/"))


def begin_script() -> None:
    _files.clear()
    _folders.clear()
    for path in _own_modules.paths():
        _files.add("/" + path)
        while path := path.rpartition("/")[0]:
            _folders.add("/" + path)


def begin_run() -> None:
    global _turns
    if _files:
        _turns = Gates(_run.Interpreter(), "interpreter", 0, lambda: None)
        for table in _locks, _holders, _awaited:
            table.clear()


def import_own(
    name: object,
    globals: Mapping[str, Any] | None = None,
    locals: object = None,
    fromlist: Sequence[str] | None = (),
    level: int = 0,
) -> ModuleType | None:
    """Do what `__import__` does, or give None if the module is not one of the script's own."""
    package = globals.get("__package__") if level and globals else None
    if not isinstance(name, str) or (level and not package) or not (level or name):
        return None
    whole = machinery._resolve_name(name, package, level) if level else name  # type: ignore[attr-defined]
    top = whole.partition(".")[0]
    if top in importer.BUILT_IN or _own_modules.is_bundled(top) or not _is_given(top):
        return None
    module = _import(whole)
    if not fromlist:
        return _import(whole[: len(whole) - len(name) + len(name.partition(".")[0])])
    if "__path__" in vars(module):
        _import_members(module, fromlist)
    return module


def _is_given(top: str) -> bool:
    spec = getattr(sys.modules.get(top), "__spec__", None)
    return getattr(spec, "loader", None) is Loader or _find(top, ["", *sys.path]) is not None


def _from_root(folder: object) -> str:
    parts: list[str] = []
    for part in str(folder).removeprefix(ROOT).split("/"):
        if part == ".." and parts and parts[-1] != "..":
            parts.pop()
        elif part not in ("", "."):
            parts.append(part)
    return "".join("/" + part for part in parts)


def _find(name: str, folders: Iterable[object]) -> tuple[str | None, list[str] | None] | None:
    """The module's file, and where to look for its submodules. A bare folder has no file."""
    stems = [f"{_from_root(folder)}/{name.rpartition('.')[2]}" for folder in folders]
    for stem in stems:
        if stem + "/__init__.py" in _files:
            return stem + "/__init__.py", [ROOT + stem]
        if stem + ".py" in _files:
            return stem + ".py", None
    bare = [ROOT + stem for stem in stems if stem in _folders]
    return (None, bare) if bare and name not in sys.stdlib_module_names else None


def _import_members(package: ModuleType, names: Iterable[str]) -> None:
    for name in names:
        whole = f"{package.__name__}.{name}"
        if name == "*":
            _import_members(package, [it for it in vars(package).get("__all__", ()) if it != "*"])
        elif _find(whole, package.__path__) is not None:
            try:
                _steps.get(package, name)
            except AttributeError:
                _import(whole)


def _import(name: str) -> ModuleType:
    module = sys.modules.get(name)
    if module is not None and getattr(module.__spec__, "is_settled", True):
        return module
    parent_name = name.rpartition(".")[0]
    parent = _import(parent_name) if parent_name else None
    _turns.step()
    thread = _photofinish.get_ident()
    if _leads_back(name, thread) and name in sys.modules:
        return sys.modules[name]
    _awaited[thread] = name
    with _locks.get(name) or _locks.setdefault(name, RLock()):
        _turns.step()
        del _awaited[thread]
        _holders[name] = thread
        try:
            return sys.modules.get(name) or _load(name, parent)
        finally:
            _turns.step()
            _holders.pop(name, None)


def _leads_back(name: str, thread: int) -> bool:
    """Whether this thread holds the module's lock, or holds one that its holder waits for."""
    for _ in _holders:
        holder = _holders.get(name)
        if holder == thread or holder not in _awaited:
            return holder == thread
        name = _awaited[holder]
    return False


def _load(name: str, parent: ModuleType | None) -> ModuleType:
    folders = ["", *sys.path] if parent is None else vars(parent).get("__path__")
    found = None if folders is None else _find(name, folders)
    if found is None:
        reason = f"; {name.rpartition('.')[0]!r} is not a package" if folders is None else ""
        raise ModuleNotFoundError(f"No module named {name!r}{reason}", name=name)
    file, inside = found
    spec: Any = machinery.ModuleSpec(name, Loader, origin=file and ROOT + file)  # type: ignore[arg-type]
    spec.submodule_search_locations, spec.is_settled, spec._initializing = inside, False, True
    module = _own_modules.new_module(name)
    fields = vars(module)
    fields.update(__spec__=spec, __loader__=Loader, __package__=spec.parent, __file__=spec.origin)
    fields["__builtins__"] = vars(sys.modules["builtins"])
    if inside is not None:
        fields["__path__"] = inside
    _steps.put_item(sys.modules, name, module)
    try:
        if file is not None:
            _execute(_own_modules.code(file[1:]), fields)
    except BaseException:
        _steps.drop_item(sys.modules, name)
        raise
    finally:
        spec._initializing = False
    spec.is_settled = _own_modules.alone()
    module = sys.modules.get(name, module)
    if parent is not None:
        _steps.put(parent, name.rpartition(".")[2], module)
    return module
