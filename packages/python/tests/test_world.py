"""The world of a script in the API, and the project that the pytest plug-in finds."""

import subprocess
import sys
import textwrap

import pytest

from photofinish import ScriptError, check, run_with_schedule

TALLY = """\
count = 0

def add():
    global count
    count += 1
"""

DRIVER = """\
import threading
import tally

threads = [threading.Thread(target=tally.add) for _ in range(2)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
assert tally.count == 2
"""


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def test_a_module_comes_from_a_path_from_memory_or_from_beside_the_script(tmp_path):
    write(tmp_path, {"tally.py": TALLY, "drive.py": DRIVER})
    for source, world in [
        (DRIVER, {"path": tmp_path}),
        (DRIVER, {"path": [str(tmp_path)]}),
        (DRIVER, {"files": {"tally.py": TALLY}}),
        (DRIVER, {"files": [tmp_path / "tally.py"]}),
        (tmp_path / "drive.py", {}),
    ]:
        report = check(source, expect="fails", **world)
        assert "in tally.py:" in report.story
        run_with_schedule(source, report.findings[0].schedule, expect="fails", **world)


def test_files_input_and_arguments_reach_the_script(tmp_path):
    write(tmp_path, {"real.txt": "c"})
    script = """
    import sys
    print(open("a=1/a.txt").read(), open("b", "rb").read(), open("c").read())
    print(input(), input(), sys.argv[1:])
    """
    files = {"a=1/a.txt": "é", "b": b"\xff", "c": tmp_path / "real.txt"}
    report = check(script, files=files, input="-x\ny", arguments=["--n", "3"], output="ordered")
    assert report.outputs == ["é b'\\xff' c\n-x y ['--n', '3']"]


def test_replies_reach_the_stand_in():
    script = "import requests\nprint(requests.get('https://example.invalid/a').json())"
    assert check(script, replies=[{"url": "*/a", "json": [1]}]).outputs == ["[1]"]


@pytest.mark.parametrize(
    ("world", "error", "words"),
    [
        ({"path": "nowhere"}, ScriptError, "nowhere cannot be read"),
        ({"files": {"../a": ""}}, ScriptError, "cannot be a file's name"),
        ({"files": {"a": 1}}, TypeError, "str, bytes or a Path"),
        ({"files": "a.txt"}, TypeError, "must be a list"),
        ({"arguments": "-n 3"}, TypeError, "must be a list"),
        ({"input": ["a"]}, TypeError, "must be a str"),
        ({"replies": [{"status": 200}]}, ScriptError, "url"),
    ],
)
def test_a_bad_world_is_refused(world, error, words):
    with pytest.raises(error, match=words):
        check("print()", **world)


@pytest.mark.parametrize(("layout", "tests_are_a_package"), [(".", True), ("src", False)])
def test_the_plug_in_finds_the_project(tmp_path, layout, tests_are_a_package):
    tests = f"""\
import photofinish
import pytest

def test_text():
    photofinish.check({DRIVER!r})

@pytest.mark.photofinish
def test_marked():
{textwrap.indent(DRIVER, "    ")}
"""
    files = {"pytest.ini": "", f"{layout}/tally/__init__.py": TALLY, "tests/test_it.py": tests}
    write(tmp_path, files | ({"tests/__init__.py": ""} if tests_are_a_package else {}))
    # No closing summary: where `CI` is set, pytest repeats each failure there in full.
    command = [sys.executable, "-I", "-m", "pytest", "--strict-markers", "-rN"]
    ran = subprocess.run(command, cwd=tmp_path / "tests", capture_output=True, text=True)
    assert "2 failed" in ran.stdout
    assert ran.stdout.count("Lost update: ") == 2, ran.stdout
    assert "in tally/__init__.py:" in ran.stdout


def test_a_plain_script_can_check_its_own_function(tmp_path):
    script = f"""\
import photofinish

def scenario():
    print(size)
{textwrap.indent(DRIVER, "    ")}

if __name__ == "__main__":
    size = 2
    print(photofinish.check(scenario, expect="fails"))
"""
    write(tmp_path, {"tally.py": TALLY, "try it.py": script})
    ran = subprocess.run([sys.executable, tmp_path / "try it.py"], capture_output=True, text=True)
    assert ran.stdout.startswith("Lost update"), ran.stderr
