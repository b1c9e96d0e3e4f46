"""The only importer: frozen modules first, then the built-in ones that are safe to show."""

import _frozen_importlib as machinery
import _imp
import sys

import _photofinish

from _boot import obstacles, patches, placeholders

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType

BUILT_IN = frozenset(
    """
    _abc _ast _binary _codecs _collections _digests _disk _functools _imp _io _mentions _mersenne
    _operator _own_modules _photofinish _sre _stat _string _trials _types _typing _warnings
    _weakref builtins errno itertools math sys
    """.split()
)
COMPILED_IN = sys.builtin_module_names
_GO_BETWEENS = ("<runtime>/importlib/__init__.py", "<runtime>/importlib/util.py")
_execute = exec
# Each is told of a bundled module that has just been loaded.
patchers = [patches.apply]


class Importer:
    @classmethod
    def find_spec(cls, name: str, path: object = None, target: object = None) -> object:
        if name in BUILT_IN:
            return machinery.BuiltinImporter.find_spec(name)
        if _imp.is_frozen(name):
            spec = machinery.ModuleSpec(name, cls, origin="frozen")  # type: ignore[arg-type]
            if _imp.is_frozen_package(name):
                spec.submodule_search_locations = ["<library>/" + name.replace(".", "/")]
            return spec
        return _placeholder_spec(name) if obstacles.is_left_out(name) else None

    @staticmethod
    def create_module(spec: object) -> None:
        return None

    @staticmethod
    def exec_module(module: ModuleType) -> None:
        name = module.__name__
        withdrawn = placeholders.withdraw()
        lent = patches.stand_ins(name)
        sys.modules.update(lent)
        try:
            _execute(_imp.get_frozen_object(name), module.__dict__)
        except ImportError, RecursionError, MemoryError:
            raise
        except Exception as error:
            _photofinish.unsupported(
                f"Photofinish failed to load the module {name}. That is its own fault: {error!r}"
            )
        finally:
            for other, stand_in in lent.items():
                if sys.modules.get(other) is stand_in:
                    del sys.modules[other]
            sys.modules.update(withdrawn)
        for patch in patchers:
            patch(name, module)


def is_available(name: str) -> bool:
    return name in BUILT_IN or _imp.is_frozen(name)


def _placeholder_spec(name: str) -> object:
    """CPython has the module, so the user's handler for ImportError must not run."""
    frame, is_only_asked = sys._getframe(2), False
    while frame.f_back and (
        frame.f_globals is machinery.__dict__ or frame.f_code.co_filename in _GO_BETWEENS
    ):
        is_only_asked |= frame.f_code.co_name in ("_handle_fromlist", "find_spec")
        frame = frame.f_back
    if frame.f_code.co_filename.startswith(("<library>", "<runtime>")):
        return placeholders.spec(name) if frame.f_globals.get("__name__") == "pkgutil" else None
    if frame.f_globals.get("__name__") != "__main__":
        # A private module is an accelerator, and what asks for one can do without.
        return None if name.startswith("_") else placeholders.spec(name)
    if not is_only_asked and obstacles.is_needed(name):
        _photofinish.unsupported(obstacles.of_module(name))
    return placeholders.spec(name)


def install() -> None:
    for name in COMPILED_IN:
        if name not in BUILT_IN:
            sys.modules.pop(name, None)
    sys.builtin_module_names = tuple(sorted({*BUILT_IN, "posix"}))
    sys.meta_path[:] = [Importer]  # type: ignore[list-item]
    sys.path.clear()
