import subprocess
import sys

import pytest
from hypothesis import given, settings
from scripts import DEADLOCK, RACY, SAFE

from photofinish import Schedule, Turn, VerdictError, run_with_schedule, schedule_strategy

repeatable = settings(deadline=None, derandomize=True, database=None)


@settings(repeatable, max_examples=20)
@given(schedule_strategy())
def test_any_schedule_fits_and_its_repr_rebuilds_it(schedule):
    assert run_with_schedule(SAFE + "print('done')", schedule).outputs == ["done"]
    assert eval(repr(schedule), {"Schedule": Schedule, "Turn": Turn}) == schedule


def test_a_deadlock_is_found_and_shrunk():
    @repeatable
    @given(schedule_strategy())
    def test(schedule):
        tried.append(schedule)
        run_with_schedule(DEADLOCK, schedule)

    tried = []
    with pytest.raises(VerdictError, match="got deadlock"):
        test()
    assert len(tried[-1].turns) == 2


def test_pytest_shows_the_smallest_schedule_its_story_and_the_patterns(tmp_path):
    (tmp_path / "test_it.py").write_text(f"""
from hypothesis import given, settings
from photofinish import run_with_schedule, schedule_strategy
RACY = {RACY!r}

@settings(deadline=None, derandomize=True)
@given(schedule_strategy())
def test_it(schedule):
    run_with_schedule(RACY, schedule)
""")
    command = [sys.executable, "-m", "pytest", "--hypothesis-show-statistics"]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert ran.returncode == 1
    assert "schedule=Schedule(Turn(thread=1, steps=2), Turn(thread=2, steps=1))" in ran.stdout
    assert "Lost update:" in ran.stdout
    assert "%, photofinish: lost-update" in ran.stdout
    assert "%, photofinish: passes" in ran.stdout
