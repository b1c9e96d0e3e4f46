"""Turns a fresh interpreter into the one that scripts see, and runs their main thread."""

import sys

import _photofinish
import _trials

from _boot import importer

importer.install()

import itertools  # noqa: E402
import threading  # noqa: E402 (the importer decides what these names mean)

import _run  # noqa: E402
import _tee  # noqa: E402
from _boot import file_patches, late_modules, own_modules, patches, refusals, system  # noqa: E402
from _calls import call  # noqa: E402

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Coroutine, Generator, Iterable
    from types import CodeType, ModuleType
    from typing import Any

refusals.install()
system.install()
file_patches.install()
vars(itertools)["tee"] = _tee.tee
_evaluate = eval
_modules_at_boot = dict(sys.modules)
# What the last script imports, and the modules that this came to.
_last_imports: tuple[list[str], set[str]] = ([], {"__main__", *sys.modules})


def _never_run() -> Generator[None]:
    yield


# Its frame is how a survey looks into others.
spare_generator = _never_run()


def begin_script(imports: list[str], late: list[str]) -> bool:
    """Give a script the modules that a new interpreter would have once it had imported these.

    So no run pays for them, and no earlier script shows. Those that are `late` are hidden again.
    Says whether any were dropped.
    """
    global _last_imports
    own_modules.begin_script()
    system.begin_script()
    loaded = {"__main__", *sys.modules}
    if _last_imports == (imports, loaded) and not (late or late_modules.hidden):
        return False
    late_modules.hidden.clear()
    sys.modules.clear()
    sys.modules.update(_modules_at_boot)
    patches.expect_imports(imports)
    _import_ahead([name for name in imports if name not in late])
    unseen = [name for name in late if name not in sys.modules]
    _import_ahead(unseen)
    for name in unseen:
        late_modules.hide(name)
    _last_imports = (imports, {"__main__", *sys.modules})
    return not loaded <= {"__main__", *_modules_at_boot} or bool(late)


def _import_ahead(names: list[str]) -> None:
    for name in names:
        if importer.is_available(name):
            try:
                __import__(name)
            except Exception:
                continue  # The run reports it.


def import_own(name: object, *rest: Any, **named: Any) -> ModuleType | None:
    """Comes before `__import__`, which goes on if this gives None."""
    return late_modules.reveal(name) or own_modules.import_own(name, *rest, **named)


def _begin_run() -> None:
    _run.begin()
    _run.main_thread = threading._MainThread()
    own_modules.begin_run()


def _try(action: Callable[..., object], jobs: Iterable[tuple[object, ...]]) -> None:
    """Make a trial of some calls. If one fails, the script's runs report that."""
    before = dict(_run.numbers)
    try:
        for arguments in jobs:
            action(*arguments)
    except BaseException:
        return
    if _run.numbers == before and not (_run.pools or _run.exit_handlers or _run.excuses):
        _trials.vouch()
    _photofinish.finish_main()


def run_imports(*imports: tuple[str, list[str]]) -> None:
    _begin_run()
    _try(import_own, [(name, None, None, members) for name, members in imports])


def run_preamble(module: ModuleType, *pieces: CodeType) -> None:
    _begin_run()
    sys.modules["__main__"] = module
    _try(_evaluate, [(piece, module.__dict__) for piece in pieces])


def _await_at_top_level(body: Coroutine[object, object, object]) -> None:
    import asyncio

    _photofinish.remark(
        "The script has `await` outside any function, so it ran on an event loop, as in a notebook."
    )
    asyncio.run(body)  # type: ignore[attr-defined]


def run_main(module: ModuleType, *pieces: CodeType) -> None:
    _begin_run()
    sys.modules["__main__"] = module
    _trials.skip_preamble()
    try:
        while pieces:
            code, pieces = pieces[0], pieces[1:]
            if (body := _evaluate(code, module.__dict__)) is not None:
                _await_at_top_level(body)
    except SystemExit as request:
        if _run.cuts_harness_short(request) or (request.code is not None and request.code != 0):
            _run.report(request)
    except BaseException as error:
        _run.report(error)
    _shut_down_pools()
    _photofinish.finish_main()
    _run_exit_handlers()
    _run.stop_daemon_pools()
    for future, actor in _run.failed_futures:
        unread = future._unread_exception()
        if unread is not None:
            _run.report(unread, True, actor)


def _shut_down_pools() -> None:
    _run.pool_registry.step()
    _run.exiting = True
    pools = tuple(_run.pools)
    for pool in pools:
        pool._stop_at_exit()
    for pool in pools:
        pool._join_workers()


def _run_exit_handlers() -> None:
    while _run.exit_handlers:
        try:
            call(*_run.exit_handlers.pop())
        except SystemExit:
            continue
        except BaseException as error:
            _run.report(error)
