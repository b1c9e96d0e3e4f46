"""Exports, run as a maintainer would run them. The corpus's findings are in `exports`."""

import ast
import json
import re
import runpy
import subprocess
import sys
import tempfile
import textwrap
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .fixes import COMMAND

TWICE = """
threads = [threading.Thread(target=work) for _ in range(2)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
"""


def script(head, tail=""):
    return f"import threading\n{textwrap.dedent(head)}{TWICE}{textwrap.dedent(tail)}\n"


COUNTER = script(
    """
    count = 0
    def work():
        global count
        count += 1
    """,
    "assert count == 2",
)
LOCKED = COUNTER.replace("count = 0", "count = 0\nlock = threading.Lock()").replace(
    "    count += 1", "    with lock:\n        count += 1"
)


class Exports(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return path

    def command(self, name, source, *flags):
        words = [COMMAND, name, self.write("own/script.py", source), "--executions=3000", *flags]
        return subprocess.run(words, capture_output=True, check=False)

    def export(self, source, *flags):
        done = self.command("export", source, *flags)
        self.assertEqual(done.returncode, 0, done.stderr)
        return self.write("repro.py", done.stdout).read_text()

    def force(self, edited=None):
        words = [
            sys.executable,
            "-I",
            "repro.py",
            *([self.write("new/edited.py", edited)] if edited else []),
        ]
        done = subprocess.run(words, capture_output=True, text=True, cwd=self.folder, check=False)
        return done.returncode, done.stderr + done.stdout

    def expect(self, status, words, edited=None):
        got, said = self.force(edited)
        self.assertEqual((got, words in said), (status, True), said)
        return said

    def test_the_result_is_the_same_every_time_on_a_busy_machine(self):
        self.export(COUNTER)
        with ThreadPoolExecutor(8) as pool:
            results = set(pool.map(lambda _: self.force(), range(16)))
        self.assertEqual([status for status, _ in results], [1])

    def test_a_lock_prevents_the_switch(self):
        self.export(COUNTER)
        self.expect(0, "Passed", LOCKED)

    def test_an_edit_that_is_no_fix_still_fails(self):
        self.export(COUNTER)
        own_lock = LOCKED.replace("with lock", "with threading.Lock()")
        renamed = COUNTER.replace("count", "visitors")
        spelt_out = COUNTER.replace("count += 1", "seen = count\n    count = seen + 1")
        for edited in f"# Moved\n# down.\n{COUNTER}", own_lock, renamed, spelt_out:
            self.expect(1, "Failed: AssertionError", edited)

    def test_under_a_harness_it_is_the_solution_that_is_edited(self):
        harness = script("import solution\nwork = solution.work", "assert solution.count == 2")
        wrong, right = (it.split("threads =")[0] for it in (COUNTER, LOCKED))
        self.export(wrong, "--harness", self.write("own/harness.py", harness))
        self.expect(1, "Reproduced", wrong)
        self.expect(1, "AssertionError", f"{wrong}pass")
        self.expect(0, "Passed", right)

    def test_a_bad_fix_never_hangs(self):
        self.export(COUNTER)
        never_released = LOCKED.replace("with lock:", "if lock.acquire():")
        self.expect(1, "Thread-2 (work) is stuck", never_released)
        self.expect(
            2, "went on for too long", f"import time\nwhile True:\n    time.sleep(60)\n{COUNTER}"
        )
        self.expect(2, "cannot be judged", "def broken(:\n")

    def test_only_a_switch_that_the_gil_forbids_is_said_to_be_one(self):
        self.export(COUNTER)
        self.assertEqual("would hide the bug" in self.force()[1], sys._is_gil_enabled())
        self.export(COUNTER.replace("count += 1", "count += (lambda: 1)()"))
        self.assertNotIn("GIL", self.expect(1, "Reproduced"))

    def test_any_text_stays_text(self):
        for line in (
            "a = '''\\'''' + \"\"\"\\\"\"\"\"",
            r"b = r'\d\N' + '\\'",
            "c = '\u202e\x1b\x0c\u2028é'",
            'threading.current_thread().name = \'"""\\nraise 1#\\\\\'',
            "# coding: latin-1 \\",
        ):
            source = "\n\n" + COUNTER.replace("global count", f"global count\n    {line}\n")
            text = self.export(source)
            self.assertEqual(runpy.run_path(self.folder / "repro.py")["SCRIPT"], source)
            self.assertIn("Lost update", ast.get_docstring(ast.parse(text)))
            self.assertNotRegex(text, "[\x1b\u202e]")
            self.expect(1, "Reproduced")

    def test_secrets_are_masked_unless_they_are_wanted(self):
        source = COUNTER.replace("count += 1", 'password = "hunter2-hunter2"; count += 1')
        self.write("own/.env", "token = 'tiger-tiger'")
        given = f"--file={self.folder}/own/.env"
        self.assertNotRegex(self.export(source, given), "hunter2|tiger")
        self.expect(1, "Reproduced")
        self.assertIn(source, self.export(source, given, "--show-secrets"))

    def test_it_carries_its_world_and_leaves_nothing_behind(self):
        self.write("own/tally.py", "total = 0\ndef add(n):\n    global total\n    total += n\n")
        self.write("own/data.bin", b"\xff\x03")
        replies = self.write("replies.json", '[{"url": "*/n", "json": {"n": 7}}]')
        source = script(
            """
            import json, sys, urllib.request
            import requests, tally
            amount = int(input()) + int(sys.argv[1]) + open("data.bin", "rb").read()[1]
            amount += json.load(urllib.request.urlopen("https://shop.test/n"))["n"]
            def work():
                tally.add(amount + requests.get("https://shop.test/n").json()["n"])
            """,
            """
            open("left.txt", "w").close()
            open("/tmp/left-by-an-export.txt", "x").close()
            assert tally.total == 40, tally.total
            """,
        )
        data = f"--file={self.folder}/own/data.bin"
        self.export(source, data, f"--replies={replies}", "--input=1", "--", "2")
        before = set(self.folder.rglob("*"))
        self.expect(1, "AssertionError: 20")
        self.assertEqual(set(self.folder.rglob("*")), before)
        self.assertFalse(Path("/tmp/left-by-an-export.txt").exists())
        module = "import threading\nlock = threading.Lock()\ntotal = 0\ndef add(n):\n"
        self.write(
            "new/tally.py", f"{module}    global total\n    with lock:\n        total += n\n"
        )
        self.expect(0, "Passed", source)

    def test_the_random_values_are_those_of_the_run(self):
        source = script(
            """
            import random, uuid
            seen = []
            def work():
                seen.append((random.randint(1, 1000), random.random(), uuid.uuid4().hex))
            """,
            "assert min(seen)[0] > 1, repr(seen)",
        )
        message = json.loads(self.command("check", source, "--json").stdout)["findings"][0][
            "message"
        ]
        self.export(source)
        self.expect(1, message)

    def test_each_outcome_can_be_chosen(self):
        source = COUNTER.replace("assert count == 2", "print('count is', count)")
        outcomes = json.loads(self.command("check", source, "--json").stdout)["outcomes"]
        for outcome, status in zip(
            sorted(outcomes, key=lambda it: it["output"]), (1, 0), strict=True
        ):
            self.export(source, "--schedule", outcome["schedule"])
            said = self.expect(status, "")
            self.assertEqual(said.partition("\n")[0], outcome["output"])

    def test_fixed_output_may_still_show_the_clock(self):
        ending = "print(count, 'in', time.time() - began, 's')"
        timed = "import time\nbegan = time.time()\n"
        self.export(timed + COUNTER.replace("assert count == 2", ending))
        self.expect(1, "Reproduced: the output depends on the schedule")
        self.expect(1, "Failed", f"\n{timed}{COUNTER.replace('assert count == 2', ending)}")
        self.expect(0, "Passed", timed + LOCKED.replace("assert count == 2", ending))

    def test_an_hour_of_sleep_takes_no_time(self):
        self.export(
            textwrap.dedent("""
            import threading, time
            done = []
            threading.Thread(target=lambda: done.append(1)).start()
            time.sleep(3600)
            assert done
            """)
        )
        self.expect(1, "Reproduced: AssertionError")

    def test_a_test_fails_until_it_is_given_the_fixed_script(self):
        text = self.export(COUNTER, "--pytest")
        call = "import repro; repro.test_forced_schedule()"
        self.write("fixed.py", LOCKED)
        for tested, status in ("None", 1), ("'fixed.py'", 0), ("'missing.py'", 1):
            self.write("repro.py", re.sub("(?m)^TESTED = None", f"TESTED = {tested}", text))
            words = [sys.executable, "-B", "-c", call]
            done = subprocess.run(words, capture_output=True, cwd=self.folder, check=False)
            self.assertEqual(done.returncode, status, done.stderr)

    def test_a_schedule_that_cannot_be_followed_says_where(self):
        text = self.export(COUNTER)
        self.write("repro.py", re.sub(r"(before=\(Spot\(.*\)), 1\)", r"\1, 5)", text))
        self.expect(2, "Lost the schedule: Thread-1 ended before it came to line 6")

    def test_no_finding_is_an_error(self):
        done = self.command("export", LOCKED)
        self.assertEqual((done.returncode, done.stdout), (2, b""))
        self.assertIn(b"the verdict is safe", done.stderr)
