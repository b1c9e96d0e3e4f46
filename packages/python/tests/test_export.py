import ast

import pytest
from scripts import RACY, SAFE

from photofinish import CommandError, check, export


def names_in(text):
    return {
        getattr(statement, "name", None)
        for statement in ast.parse(text.partition("\n# The rest")[0]).body
    }


def test_a_finding_is_exported_with_its_script():
    schedule = check(RACY, expect="fails").findings[0].schedule
    assert RACY in export(RACY)
    assert export(RACY, schedule) == export(RACY)


def test_only_pytest_gets_a_test_function():
    assert "test_forced_schedule" in names_in(export(RACY, pytest=True))
    assert "test_forced_schedule" not in names_in(export(RACY))


def test_what_has_no_run_to_force_is_refused():
    with pytest.raises(CommandError, match="no finding to export: the verdict is safe"):
        export(SAFE)
    with pytest.raises(CommandError, match="stale"):
        export(SAFE, check(RACY, expect="fails").findings[0].schedule)
    with pytest.raises(TypeError, match="not function"):
        export(lambda: None)
