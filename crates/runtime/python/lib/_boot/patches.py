"""Changes to the bundled modules, each made once, just after the module is imported."""

import sys

import _photofinish
from _photofinish import unobserved

import _steps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType
    from typing import Any


_CODE_FLAGS = {
    1 << bit: name
    for bit, name in enumerate(
        """OPTIMIZED NEWLOCALS VARARGS VARKEYWORDS NESTED GENERATOR NOFREE COROUTINE
        ITERABLE_COROUTINE ASYNC_GENERATOR""".split()
    )
}

# What a module imports but hardly uses, with the constants that it reads as it loads. Anything
# else imports the real module then, which keeps it out of most scripts' start-up.
_DEFERRED: dict[str, dict[str, dict[str, object]]] = {
    "asyncio.coroutines": {"inspect": {}},
    "asyncio.events": {"socket": {"AF_UNSPEC": 0, "AI_PASSIVE": 1}, "subprocess": {"PIPE": -1}},
    "asyncio.base_tasks": {"linecache": {}, "traceback": {}},
    "asyncio.format_helpers": {"inspect": {}, "traceback": {}},
    "asyncio.futures": {"logging": {"DEBUG": 10}},
    "asyncio.runners": {"inspect": {}},
    "asyncio.tasks": {"inspect": {}},
    "dataclasses": {"inspect": {}},
    "inspect": {
        "dis": {"COMPILER_FLAG_NAMES": _CODE_FLAGS, "Positions": lambda *numbers: numbers},
        "tokenize": {},
    },
    "locale": {"encodings": {}, "encodings.aliases": {}},
    "logging": {"traceback": {}},
    "logging.handlers": {"pickle": {}, "socket": {}, "struct": {}},
    "traceback": {"_colorize": {}, "codeop": {}, "textwrap": {}, "tokenize": {}},
}

# In CPython, that is. Here their functions are Python.
_WRITTEN_IN_C = ("_bisect", "_civil_time", "_thread", "atexit", "gc", "hashlib", "posix", "time")
_uses_asyncio = False


def _deferred(name: str, constants: dict[str, object]) -> ModuleType:
    def load(attribute: str) -> object:
        if attribute.startswith("__"):
            raise AttributeError(attribute)
        if sys.modules.get(name) is module:
            del sys.modules[name]
        return getattr(__import__(name), attribute)

    module = type(sys)(name)
    vars(module).update(constants, __getattr__=load)
    return module


def stand_ins(name: str) -> dict[str, ModuleType]:
    """What the module `name` finds in `sys.modules` while it loads."""
    deferred = _DEFERRED.get(name, {}).items()
    return {other: _deferred(other, known) for other, known in deferred if other not in sys.modules}


def apply(name: str, module: ModuleType) -> None:
    if name in _PATCHES:
        _PATCHES[name](module)
    if name in _WRITTEN_IN_C:
        for attribute, value in list(vars(module).items()):
            if type(value) is type(apply) and value.__module__ == name and attribute[0] != "_":
                setattr(module, attribute, _like_built_in(attribute, value, module))


def expect_imports(names: list[str]) -> None:
    """Set the library up for a script that imports these."""
    global _uses_asyncio
    _uses_asyncio = any(name.partition(".")[0] == "asyncio" for name in names)


def _like_built_in(name: str, function: Any, module: ModuleType) -> object:
    """Kept in a class, as `converter = time.localtime` is, a built-in is given no `self`."""

    def forward(_: object, /, *args: object, **kwargs: object) -> object:
        return function(*args, **kwargs)

    forward.__name__ = forward.__qualname__ = name
    forward.__module__, forward.__doc__ = function.__module__, function.__doc__
    return forward.__get__(module)


def _hide(owner: object, *names: str) -> None:
    """Have these functions take no steps, so that a cache that outlives the run never shows."""
    for name in names:
        setattr(owner, name, _photofinish.unobserving(getattr(owner, name)))


def _abc(abc: Any) -> None:
    _hide(abc, "_abc_instancecheck", "_abc_subclasscheck")
    register = abc._abc_register

    def register_for_this_run(cls: type, subclass: type) -> object:
        _photofinish.untracked_if_concurrent("registers a virtual subclass while threads run")
        before = [reference() for reference in unobserved(abc._get_dump, cls)[0]]

        def undo() -> None:
            abc._reset_registry(cls)
            for base in cls.__mro__:
                if isinstance(base, abc.ABCMeta):
                    abc._reset_caches(base)
            for earlier in filter(None, before):
                register(cls, earlier)

        _photofinish.after_run(undo)
        return unobserved(register, cls, subclass)

    abc._abc_register = register_for_this_run


def _argparse(argparse: Any) -> None:
    # With no width, it asks `shutil` for the terminal's.
    initialise = argparse.HelpFormatter.__init__
    initialise.__defaults__ = tuple(
        78 if value is None else value for value in initialise.__defaults__
    )


def _copy(copy: Any) -> None:
    import copyreg

    # It keeps its answer in the class.
    if type(vars(copyreg)["_slotnames"]) is type(_copy):
        _hide(copyreg, "_slotnames")


def _dataclasses(dataclasses: Any) -> None:
    # No other thread can reach a class that is still being defined.
    _hide(dataclasses, "_process_class")
    # Only a missing docstring needs the signature, which costs more than the rest of the class.
    dataclasses.inspect = _deferred("inspect", {"signature": lambda *args, **kwargs: ""})


def _functools(functools: Any) -> None:
    from _lru_cache import wrap

    functools._lru_cache_wrapper = wrap


def _inspect(inspect: Any) -> None:
    def without_self_mark(signature: str) -> tuple[str, int | None]:
        """The real one needs `tokenize`, to find the `$` in a built-in's `($self, /, key)`."""
        before, mark, after = signature.partition("$")
        return " ".join((before + after).splitlines()), before.count(",") if mark else None

    inspect._signature_strip_non_python_syntax = without_self_mark


def _json_encoder(encoder: Any) -> None:
    encode = encoder.JSONEncoder.encode

    def encode_at_once(self: object, o: object) -> object:
        """CPython's `dumps` is one call of a built-in."""
        _photofinish.read(o)
        with _photofinish.atomic():
            return encode(self, o)

    encoder.JSONEncoder.encode = encode_at_once


def _linecache(linecache: Any) -> None:
    def getlines(filename: str, module_globals: object = None) -> list[str]:
        return (_photofinish.source(filename) or "").splitlines(True)

    linecache.getlines = linecache.updatecache = getlines
    linecache.lazycache = lambda filename, module_globals: False


def _logging(logging: Any) -> None:
    # Looking for a task takes steps, and stored schedules count those of each record.
    logging.logAsyncioTasks = _uses_asyncio
    cached = logging.Logger.isEnabledFor

    def isEnabledFor(self: Any, level: int) -> Any:  # noqa: N802
        """Which thread fills a logger's cache makes no difference, but a search would try each."""
        if _photofinish.importing() or not _photofinish.current_edition():
            return cached(self, level)
        return _steps.is_enabled_for(self, level)

    find_caller = logging.Logger.findCaller

    def findCaller(self: Any, stack_info: bool = False, stacklevel: int = 1) -> Any:  # noqa: N802
        """It looks only at its own thread's frames, but through them seems to read every global."""
        if _photofinish.current_edition():
            return unobserved(find_caller, self, stack_info, stacklevel + 1)
        return find_caller(self, stack_info, stacklevel + 1)

    logging.Logger.isEnabledFor = isEnabledFor
    logging.Logger.findCaller = findCaller


def _random(random: Any) -> None:
    from _random import adapt

    adapt(random)


def _re(re: Any) -> None:
    _hide(re, "_compile")


def _traceback(traceback: Any) -> None:
    # The real one needs `unicodedata`.
    traceback._display_width = lambda line, offset=None: len(line[:offset])


def _unittest_result(result: Any) -> None:
    """A test's own exception tells more than the exit status that it leads to."""
    import _run

    def reporting(method: Callable[..., None]) -> Callable[..., None]:
        def add(self: object, *details: Any) -> None:
            if details[-1] is not None:
                _run.report(details[-1][1])
            method(self, *details)

        return add

    for name in ("addError", "addFailure", "addSubTest"):
        setattr(result.TestResult, name, reporting(getattr(result.TestResult, name)))


def _warnings(warnings: Any) -> None:
    # The interpreter calls this one from a finaliser.
    _hide(warnings, "_warn_unawaited_coroutine")
    import _py_warnings

    built_in = warnings.warn

    def warn(
        message: object,
        category: object = None,
        stacklevel: int = 1,
        source: object = None,
        **more: object,
    ) -> None:
        """The built-in one reads the filters with no step, and remembers across runs."""
        is_tracked = not _photofinish.importing() and _photofinish.current_edition()
        chosen: Any = _py_warnings.warn if is_tracked else built_in
        chosen(message, category, max(stacklevel, 1) + 1, source, **more)

    warnings.warn, warnings.warn_explicit = warn, _py_warnings.warn_explicit


_PATCHES = {
    "abc": _abc,
    "argparse": _argparse,
    "copy": _copy,
    "dataclasses": _dataclasses,
    "functools": _functools,
    "inspect": _inspect,
    "json.encoder": _json_encoder,
    "linecache": _linecache,
    "logging": _logging,
    "random": _random,
    "re": _re,
    "traceback": _traceback,
    "unittest.result": _unittest_result,
    "warnings": _warnings,
}
