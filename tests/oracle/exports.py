"""Exports each finding of some folders of the corpus, and runs it on CPython.

What the export prints is held against the report, so the export's own verdict is not trusted. With
`--fixes` it must also pass on the script's proved fix. It prints the figures of docs/regression.md.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .fixes import BUDGET, COMMAND

CORPUS = Path(__file__).parent.parent / "corpus"
BROKEN = re.compile(r"^# expect: .*(fails|deadlock|hang|timing|varies)", re.MULTILINE)
OUTPUT = re.compile(r"^# output: (\w+)", re.MULTILINE)
PATIENCE = 300
# A search goes on after other output, and some of those scripts have very long runs.
SHORT_BUDGET = ["--executions", "2000", "--seconds", "5"]
# Findings that no export can force, with the reason that it must give.
BEYOND_REACH = {"endless_hides_race": "never ends"} | dict.fromkeys(
    """free_threaded_in_list free_threaded_sum_of_values insort_takes_no_lock nested_unpack_in_for
    queue_peek shared_log_printed shared_reader thread_pool_unordered""".split(),
    "where it cannot be held",
)


def command(name, script, *flags):
    output = [f"--output={it}" for it in OUTPUT.findall(script.read_text(errors="replace"))]
    words = [COMMAND, name, script, *output, *flags]
    return subprocess.run(words, capture_output=True, text=True, check=False)


def run(python, *arguments):
    words = [python, "-I", *arguments]
    done = subprocess.run(words, capture_output=True, text=True, timeout=PATIENCE, check=False)
    return done.returncode, done.stdout, done.stderr


def innermost_line(stack):
    return [0, *map(int, re.findall(r'File "script.py", line (\d+)', stack))][-1]


def shapes(lines):
    """Without what shows an address or the clock, whose last digits are not forced."""
    return sorted(re.sub(r"0x\w+|\d{12,}|(?<=\.\d{3})\d+|\S+e-\d+", "", line) for line in lines)


def disagreement(finding, status, out, errors):
    """How what CPython did differs from the finding."""
    if status != 1 or "Reproduced" not in out:
        return f"exit {status}: {(out or errors).strip().splitlines()[-1]}"
    if failure := finding["failure"]:
        last = re.split(r"Traceback \(most recent call last\):", errors.split("  +-+")[0])[-1]
        if not re.search(rf"\b{finding['exception']}\b", last):
            return f"no {finding['exception']}"
        if failure["span"] and innermost_line(last) != failure["span"]["line"]:
            return f"raised on line {innermost_line(last)}"
    printed = [it["text"] for it in finding["output"] if not it["standard_error"]]
    is_comparable = not (failure or finding["waits"]) and len(printed) < 500
    if is_comparable and shapes(printed) != shapes(out.splitlines()[: len(printed)]):
        return "other output"
    stacks = re.findall(r"^(.*) (?:is stuck|has not ended):\n((?:  .*\n)*)", errors, re.MULTILINE)
    for wait in finding["waits"]:
        # A story shortens the names of a pool's workers, and adds a task's function.
        name = re.sub(r"^Worker-| [(#].*", "", wait["thread"])
        lines = [innermost_line(stack) for thread, stack in stacks if name in thread]
        if not lines or (
            wait["span"] and finding["kind"] != "hang" and wait["span"]["line"] not in lines
        ):
            return f"{wait['thread']} is not stuck there"
    return None


def judge(script, options):
    """Its finding, what went wrong on each Python, and whether it has a proved fix."""
    budget = SHORT_BUDGET if "# expect: varies" in script.read_text(errors="replace") else BUDGET
    findings = json.loads(command("check", script, "--json", *budget).stdout)["findings"]
    if not findings:
        return None
    exported = command("export", script, *budget)
    if exported.returncode:
        return findings[0], [exported.stderr.strip()], None
    fixes = (
        json.loads(command("fix", script, "--json", *budget).stdout)["fixes"]
        if options.fixes
        else []
    )
    proved = next((it["source"] for it in fixes if it["verdict"] == "safe"), None)
    faults, fix_faults = [], [] if proved else None
    with tempfile.TemporaryDirectory() as folder:
        export, fixed = Path(folder, "repro.py"), Path(folder, "fixed.py")
        export.write_text(exported.stdout)
        for python in options.pythons:
            faults += filter(None, [disagreement(findings[0], *run(python, export))])
            if proved:
                fixed.write_text(proved)
                status, out, _ = run(python, export, fixed)
                fix_faults += [f"with its fix, {out.strip().splitlines()[-1:]}"] if status else []
    return findings[0], faults, fix_faults


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", help="folders or scripts; all unless given")
    parser.add_argument("--python", dest="pythons", action="append", required=True)
    parser.add_argument("--fixes", action="store_true")
    options = parser.parse_args()
    places = [CORPUS / it for it in options.folders] or [CORPUS]
    scripts = [it for place in places for it in sorted(place.rglob("*.py")) or [place]]
    scripts = [it for it in scripts if BROKEN.search(it.read_text(errors="replace"))]
    with ThreadPoolExecutor(2) as pool:
        results = zip(scripts, pool.map(lambda it: judge(it, options), scripts), strict=True)
        results = {script: result for script, result in results if result}
    is_wrong = False
    for script, (finding, faults, fix_faults) in results.items():
        excuse = BEYOND_REACH.get(script.stem)
        for fault in dict.fromkeys(faults + (fix_faults or [])):
            print(f"{script.parent.name}/{script.name} ({finding['kind']}): {fault}")
            is_wrong |= not (excuse and fault.startswith("exit 2") and excuse in fault)
    for kind in sorted({it[0]["kind"] for it in results.values()}):
        faults = [it[1] for it in results.values() if it[0]["kind"] == kind]
        print(f"{kind}: {faults.count([])} of {len(faults)} findings are reproduced.")
    if fixed := [it[2] for it in results.values() if it[2] is not None]:
        print(f"The export passes on {fixed.count([])} of {len(fixed)} proved fixes.")
    return int(is_wrong or not results)


if __name__ == "__main__":
    sys.exit(main())
