import re
import subprocess
import sys

from hypothesis import given, settings
from scripts import RACY, SAFE

from photofinish import Schedule, Turn, run_with_schedule, schedule_strategy


@settings(deadline=None, derandomize=True, database=None, max_examples=20)
@given(schedule_strategy())
def test_any_schedule_fits_and_its_repr_rebuilds_it(schedule):
    assert run_with_schedule(SAFE + "print('done')", schedule).outputs == ["done"]
    assert eval(repr(schedule), {"Schedule": Schedule, "Turn": Turn}) == schedule


def test_pytest_shows_the_smallest_schedule_its_story_and_the_patterns(tmp_path):
    (tmp_path / "test_it.py").write_text(f"""
from hypothesis import given, settings
from photofinish import run_with_schedule, schedule_strategy
RACY = {RACY!r}

@settings(deadline=None, derandomize=True, max_examples=1000)
@given(schedule_strategy())
def test_it(schedule):
    run_with_schedule(RACY, schedule)
""")
    command = [sys.executable, "-m", "pytest", "--hypothesis-show-statistics"]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert ran.returncode == 1
    shown = re.search(r"schedule=(Schedule\(.*\)),", ran.stdout)[1]
    shrunk = eval(shown, {"Schedule": Schedule, "Turn": Turn})
    assert sum(turn.steps for turn in shrunk.turns) <= 4
    run_with_schedule(RACY, shrunk, expect="fails")
    assert "Lost update:" in ran.stdout
    assert "%, photofinish: lost-update" in ran.stdout
    assert "%, photofinish: passes" in ran.stdout
