"""The pytest plug-in: scripts can import the project, and a marked test is itself checked."""

import functools
import inspect
import unittest
from pathlib import Path

import pytest

from . import _world
from ._checks import ScriptError, VerdictError, check
from ._functions import FunctionError


def pytest_addoption(parser: pytest.Parser) -> None:
    description = "Folders and wheels that checked code imports from, before any other"
    parser.addini("photofinish_path", description, type="paths")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers",
        "photofinish(**options): search the test's schedules, with the options of "
        "photofinish.check, and do not run it in this process",
    )
    _world.projects.append(functools.partial(_project_path, config))
    config.add_cleanup(_forget_project)


def _forget_project() -> None:
    _world.projects.pop()


def _project_path(config: pytest.Config) -> list[Path]:
    """What the tests themselves would import comes before a project that is not installed."""
    layouts = [folder for folder in (config.rootpath / "src", config.rootpath) if folder.is_dir()]
    return [*config.getini("photofinish_path"), *_world.import_path(), *layouts]


def pytest_runtest_setup(item: pytest.Item) -> None:
    # Such a test is not called through the hook below, so it would pass unchecked.
    owner = getattr(item, "cls", None) or object
    if item.get_closest_marker("photofinish") and issubclass(owner, unittest.TestCase):
        why = "A TestCase cannot be marked photofinish. Call photofinish.check in it."
        pytest.fail(why, pytrace=False)


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem: pytest.Function) -> bool | None:
    marker = pyfuncitem.get_closest_marker("photofinish")
    if marker is None:
        return None
    parameters = inspect.signature(pyfuncitem.obj).parameters
    given = {name: value for name, value in pyfuncitem.funcargs.items() if name in parameters}
    try:
        check(functools.partial(pyfuncitem.obj, **given), *marker.args, **marker.kwargs)
    except (VerdictError, ScriptError, FunctionError) as error:
        # No frame of this process is the test's.
        raise pytest.fail.Exception(str(error), pytrace=False) from None
    return True
