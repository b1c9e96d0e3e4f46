import pickle
import subprocess
import sys

import pytest
from scripts import DEADLOCK, RACY, SAFE

import photofinish
from photofinish import (
    CommandError,
    Schedule,
    ScheduleError,
    ScriptError,
    Turn,
    VerdictError,
    check,
    run_with_schedule,
)


def test_a_safe_script_passes():
    report = check(SAFE)
    assert (report.verdict, report.exhaustive, report.findings) == ("safe", True, [])
    assert report.executions > 1


def test_a_race_raises_with_its_story_and_report():
    with pytest.raises(VerdictError, match=r"expected safe, got fails\n\nLost update") as caught:
        check(RACY)
    [finding] = caught.value.report.findings
    assert (finding.pattern, finding.variable) == ("lost-update", "counter")
    assert finding.schedule in str(caught.value)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_a_verdict_can_be_expected():
    assert check(DEADLOCK, expect="deadlock").findings[0].pattern == "lock-cycle"
    assert check(RACY, expect=None).verdict == "fails"
    with pytest.raises(VerdictError, match="expected fails or hang, got safe"):
        check(SAFE, expect={"hang", "fails"})


def test_an_unfinished_search_does_not_pass_for_safe():
    with pytest.raises(VerdictError, match="got inconclusive"):
        check(SAFE, executions=1)
    assert check(SAFE, executions=1, expect=("safe", "inconclusive")).executions == 1


def test_options_reach_the_search():
    report = check(SAFE, strategy="random", executions=7, seed=5, expect="inconclusive")
    assert (report.executions, report.json["seed"]) == (7, 5)
    assert check(RACY, expect="fails", find_all=True).exhaustive


def test_a_script_may_be_indented_or_in_a_file(tmp_path):
    report = check("\n    # coding: latin-1\n    print('é')\n    ")
    assert (report.outputs, report.json["notes"]) == (["é"], [])
    path = tmp_path / "-racy.py"
    path.write_text(RACY, "utf-16")
    assert f"replay {path} --schedule" in check(path, expect="fails").story


def test_a_broken_script_is_an_error_whatever_else_is_accepted():
    with pytest.raises(ScriptError, match="line 2"):
        check("x = 1\nif x\n", expect=None)
    assert check("if x\n", expect="error").json["error"]["line"] == 1


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: check("bank.py"), ValueError, "pass Path"),
        (lambda: check(" \n"), ValueError, "empty"),
        (lambda: check(print), TypeError, "text or a Path"),
        (lambda: check(SAFE, expect="passes"), ValueError, "expect takes"),
        (lambda: check(SAFE, seconds=-1), CommandError, "above 0"),
        (lambda: check("x = '\ud800'"), ScriptError, "UTF-8"),
        (lambda: check("#" * 10_000_000), ScriptError, "limit"),
        (lambda: run_with_schedule(SAFE, [1, 2]), TypeError, "Schedule or a str"),
        (lambda: run_with_schedule(SAFE, "pf1_f9c"), ScriptError, "damaged"),
        (lambda: Turn(1, -1), ValueError, "steps"),
        (lambda: Schedule((1, 2)), TypeError, "Turns"),
        (lambda: photofinish.schedule_strategy(threads=0), ValueError, "threads"),
    ],
)
def test_bad_input_is_refused(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_a_finding_replays_until_its_schedule_is_stale():
    schedule = check(RACY, expect="fails").findings[0].schedule
    with pytest.raises(VerdictError, match="expected passes, got fails"):
        run_with_schedule(RACY, schedule)
    with pytest.raises(ScheduleError, match="stale"):
        run_with_schedule(SAFE, schedule)


def test_markers_steer_a_run():
    run_with_schedule(RACY, "Thread-1:read, Thread-1:write, Thread-2:read, Thread-2:write")
    crossed = "Thread-1:read, Thread-2:read, Thread-1:write, Thread-2:write"
    assert run_with_schedule(RACY, crossed, expect="fails").findings[0].pattern == "lost-update"
    with pytest.raises(ScheduleError, match="stalled"):
        run_with_schedule(RACY, "Thread-1:write, Thread-1:read")


def test_turns_steer_a_run():
    assert run_with_schedule(RACY + "print(counter)", Schedule()).outputs == ["2"]
    run_with_schedule(RACY, Schedule(Turn(1, 100), Turn(2, 100), Turn(9, 1)))
    run_with_schedule(RACY, Schedule(Turn(1, 2), Turn(2, 1)), expect="fails")


def test_pytest_shows_the_story_and_none_of_the_package(tmp_path):
    test = f"import photofinish\nRACY = {RACY!r}\ndef test_it():\n    photofinish.check(RACY)\n"
    (tmp_path / "test_it.py").write_text(test)
    ran = subprocess.run(
        [sys.executable, "-m", "pytest"], cwd=tmp_path, capture_output=True, text=True
    )
    assert ran.returncode == 1
    for line in check(RACY, expect="fails").story.splitlines():
        assert line.strip() in ran.stdout
    assert "_checks.py" not in ran.stdout
