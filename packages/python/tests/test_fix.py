import pytest
from scripts import RACY, SAFE

from photofinish import ScriptError, check, fix


def test_a_race_gets_a_patch_that_passes_its_check():
    [best] = fix(RACY)
    assert (best.proved, best.verdict) == (True, "safe")
    assert best.diff.startswith("--- script.py\n+++ script.py\n@@")
    assert check(best.source).exhaustive


def test_a_safe_script_needs_none():
    fixes = fix(SAFE)
    assert (fixes, fixes.needed) == ([], False)
    assert fixes.reason.startswith("Nothing was found to fix.")


def test_only_write_changes_the_file(tmp_path):
    script = tmp_path / "racy.py"
    script.write_text(RACY)
    [best] = fix(script)
    assert script.read_text() == RACY
    fix(script, write=True)
    assert script.read_text() == best.source


def test_what_cannot_be_fixed_is_refused():
    with pytest.raises(ScriptError, match="line 1") as caught:
        fix("def broken(:\n")
    assert caught.value.report.verdict == "error"
    with pytest.raises(ScriptError, match="a file of its own"):
        fix(RACY, write=True)
    with pytest.raises(TypeError, match="not function"):
        fix(lambda: None)
