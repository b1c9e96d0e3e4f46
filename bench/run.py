"""Measure Photofinish beside frontrun 0.7.0, and print the tables of docs/performance.md."""

import argparse
import json
import math
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any

from growth import GROWING
from homework import HARNESS, write_class

ROOT = Path(__file__).resolve().parent.parent
CORPUS = ROOT / "tests/corpus"
COMMAND = os.environ.get("PHOTOFINISH", str(ROOT / "bin/photofinish"))
PROOFS = ["readers_8", "writers_5", "one_lock_5", "increments_2x3"]
PARTS = ["proofs", "size", "findings", "deep", "scaling", "growth", "cores", "homework", "browser"]
# It is correct, and is not proved within the time limit.
UNENDING = CORPUS / "field/row_import_queue_fixed.py"
REPEATS = 5
# For a script of tests/corpus/size, what is made ten times as large, and the edits that do it.
FAMILIES = {
    "philosophers_five_by_three": ("meals", {"range(3)": "range(30)", "[3]": "[30]"}),
    "bounded_buffer_two_by_two": (
        "items",
        {"range(1, 5)": "range(1, 41)", "range(4)": "range(40)", "== 20": "== 1640"},
    ),
    "readers_and_writers": ("turns", {"for _ in range(2):": "for _ in range(20):"}),
    "barrier_three_phases": ("phases", {"range(1, 4)": "range(1, 31)"}),
    "ten_share_a_semaphore": ("threads", {"range(10)": "range(100)"}),
    "pool_map_hundred": ("items", {"range(100)": "range(1000)"}),
    "logging_from_five_threads": ("threads", {"range(5)": "range(50)"}),
    "counter_through_a_local": ("turns", {"range(10)": "range(100)", "== 30": "== 300"}),
    "counter_two_hundred_thousand": ("turns", {"100_000": "1_000_000"}),
}
BASELINE_SECONDS = 10

COUNTER = """\
import threading
total = 0
def add():
    global total
    for _ in range({turns}):
        total += 1
threads = [threading.Thread(target=add) for _ in range(2)]
for t in threads:
    t.start()
for t in threads:
    t.join()
"""


def check(script: Path, *flags: str) -> dict[str, Any]:
    """The report, with the peak memory of the command in `megabytes`."""
    command = [COMMAND, "check", str(script), "--json", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        report: dict[str, Any] = json.load(process.stdout)
        usage = os.wait4(process.pid, 0)[2]
    report["megabytes"] = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return report


def seconds(script: Path, *flags: str) -> float:
    return float(median(check(script, *flags)["search"]["seconds"] for _ in range(REPEATS)))


def table(*rows: list[str]) -> None:
    for row in [rows[0], ["---"] * len(rows[0]), *rows[1:]]:
        print(f"| {' | '.join(row)} |")
    print(flush=True)


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.0f} ms" if seconds >= 0.01 else f"{seconds * 1000:.1f} ms"


def output_of(*command: object, path: str = "") -> Any:
    environment = os.environ | {"PATH": path + os.environ["PATH"]}
    words = [str(word) for word in command]
    return json.loads(subprocess.check_output(words, cwd=ROOT, env=environment).splitlines()[-1])


def frontrun(*arguments: object) -> Any:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    tools = cache / "photofinish/frontrun/bin"
    if not (tools / "frontrun").exists():
        subprocess.run([sys.executable, "-m", "venv", tools.parent], check=True)
        subprocess.run([tools / "pip", "install", "--quiet", "frontrun==0.7.0"], check=True)
    return output_of(tools / "frontrun", "python", *arguments, path=f"{tools}{os.pathsep}")


def proofs(in_browser: dict[str, float] | None) -> None:
    baseline = frontrun("bench/baseline.py")
    hosts = ["Native", "Chromium"] if in_browser else ["Native"]
    columns = [(host, strategy) for strategy in ("auto", "dpor") for host in hosts]
    rows, speedups = [], []
    for name in PROOFS:
        script, theirs = CORPUS / f"counts/{name}.py", baseline[name]["seconds"]
        ours = []
        for host, strategy in columns:
            if (verdict := check(script, "--strategy", strategy)["verdict"]) != "safe":
                raise SystemExit(f"{name} is {verdict}, so its time would mean nothing.")
            measured = in_browser and host != "Native" and in_browser[f"{name} {strategy}"]
            ours.append(measured or seconds(script, "--strategy", strategy))
        rows.append([name, *map(milliseconds, [theirs, *ours])])
        speedups.append([theirs / taken for taken in ours])
    means = [f"{geometric_mean(column):.0f} times" for column in zip(*speedups, strict=True)]
    heading = ["Program", "frontrun", *(f"{host}, `{strategy}`" for host, strategy in columns)]
    table(heading, *rows, ["Faster by (geometric mean)", "", *means])


def cores(in_browser: list[float] | None) -> None:
    searches = [check(UNENDING, "--jobs", jobs)["search"] for jobs in "12"]
    rates = {"Native": [search["executions"] / search["seconds"] for search in searches]}
    rates |= {"Chromium": in_browser} if in_browser else {}
    rows = ([host, f"{a:,.0f}", f"{b:,.0f}", f"{b / a:.2f}"] for host, (a, b) in rates.items())
    table(["Runs a second", "One core", "Two", "Ratio"], *rows)


def growth() -> None:
    def cost(source: str) -> tuple[float, float]:
        script.write_text(source)
        began = time.perf_counter()
        megabytes = check(script, "--jobs", "1")["megabytes"]
        return time.perf_counter() - began, megabytes

    rows = []
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "script.py")
        for title, (source, size) in GROWING.items():
            small, large = cost(source(size)), cost(source(10 * size))
            ratios = (f"{after / before:.1f}" for before, after in zip(small, large, strict=True))
            rows.append([title, f"{size:,}", milliseconds(small[0]), *ratios])
        script.write_text(COUNTER.format(turns=300_000) + "print(total)\n")
        peak = check(script)["megabytes"]
    table(["Ten times as many", "From", "Which takes", "Time ratio", "Memory ratio"], *rows)
    table(["The command", "Peak memory"], ["Two threads of 300,000 increments", f"{peak:.0f} MB"])


def homework() -> None:
    with tempfile.TemporaryDirectory() as folder:
        right = write_class(Path(folder), 200)
        harness = Path(folder, "harness.py")
        harness.write_text(HARNESS)
        began = time.perf_counter()
        command = [COMMAND, "check", folder, "--harness", str(harness), "--json"]
        lines = subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout.splitlines()
        taken = time.perf_counter() - began
    rows = map(json.loads, lines)
    correct = sum(row["verdict"] in right[row["file"]].split() for row in rows)
    table(
        ["Submissions", "Correct rows", "Time"], [str(len(right)), str(correct), f"{taken:.1f} s"]
    )


def provable_scripts() -> list[Path]:
    scripts = sorted(CORPUS.glob("size/*.py"))
    return [script for script in scripts if "# expect: safe\n" in script.read_text()]


def size(in_browser: list[float] | None) -> None:
    def row(title: str, script: Path) -> list[str]:
        report = check(script)
        search, is_proved = report["search"], report["verdict"] == "safe"
        if report["verdict"] not in ("safe", "inconclusive"):
            raise SystemExit(f"{title} is {report['verdict']}, but it is correct.")
        baseline = frontrun("bench/script_baseline.py", script, BASELINE_SECONDS)
        return [
            title,
            (search["reduction"] or "orders") if is_proved else "not proved",
            milliseconds(search["seconds"]),
            f"{search['states']:,}",
            f"{report['megabytes']:.0f} MB",
            baseline if isinstance(baseline, str) else milliseconds(baseline),
        ]

    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for name, (what, edits) in FAMILIES.items():
            usual, larger = CORPUS / f"size/{name}.py", Path(folder, f"{name}.py")
            source = usual.read_text()
            for old, new in edits.items():
                if old not in source:
                    raise SystemExit(f"{name} has no {old} to make larger.")
                source = source.replace(old, new)
            larger.write_text(source)
            rows += [row(name, usual), row(f"with 10 times the {what}", larger)]
    table(["Script", "Proved by", "Time", "States", "Peak memory", "frontrun"], *rows)
    times = {"Native": [check(script)["search"]["seconds"] for script in provable_scripts()]}
    spread("Proof", times | ({"Chromium": in_browser} if in_browser else {}))


def spread(title: str, times: dict[str, list[float]]) -> None:
    count = len(times["Native"])

    def row(title: str, share: float) -> list[str]:
        rank = math.ceil(count * share) - 1
        return [title, *(milliseconds(sorted(column)[rank]) for column in times.values())]

    heading = [f"{title}, {count} scripts", *times]
    table(heading, row("Median", 0.5), row("Nine in ten within", 0.9), row("Slowest", 1))


def buggy_scripts() -> list[Path]:
    """Without the mangled copies of one script, and those that were made to be hard to find."""
    left_out = ("pasted", "deep", "size", "reductions")
    buggy = re.compile(rb"# expect: (fails|deadlock|hang|varies|timing)")
    scripts = [path for path in CORPUS.glob("*/*.py") if path.parent.name not in left_out]
    return sorted(script for script in scripts if buggy.match(script.read_bytes()))


def first_finding(script: Path) -> tuple[int, float]:
    """The run that shows the first finding, and the seconds until it has been explained."""
    # A search goes on after `varies` or `timing`, so it is cut off soon after the run that counts.
    runs = 2
    while True:
        report = check(script, "--executions", str(runs))
        search = report["search"]
        if report["findings"]:
            return report["findings"][0]["found_on"], search["seconds"]
        if search["executions"] + search["abandoned"] < runs:
            raise SystemExit(f"{script.stem} is {report['verdict']}, but it has a bug.")
        if runs == 2 and (found := check(script, "--seconds", "5")["findings"]):
            runs = max(3, found[0]["found_on"])
        else:
            runs += 1 + runs // 4


def findings(in_browser: list[float] | None) -> None:
    times = {"Native": [first_finding(script)[1] for script in buggy_scripts()]}
    spread("First finding", times | ({"Chromium": in_browser} if in_browser else {}))


def deep() -> None:
    found = {path.stem: first_finding(path) for path in sorted(CORPUS.glob("deep/*.py"))}
    rows = ([name, f"{run:,}", milliseconds(taken)] for name, (run, taken) in found.items())
    table(["Script", "Found on run", "Native"], *rows)


def scaling() -> None:
    with tempfile.TemporaryDirectory() as folder:

        def counter(turns: int) -> Path:
            script = Path(folder, f"counter_{turns}.py")
            script.write_text(COUNTER.format(turns=turns))
            return script

        flags = ["--strategy", "dpor", "--seconds", "300", "--executions"]
        short, long = (seconds(counter(turns), *flags, "20") / 20 for turns in (2_000, 20_000))
        few, many = (check(counter(10), *flags, runs)["megabytes"] for runs in ("5000", "50000"))
    table(
        ["Scaling of DPOR", "Base", "10 times as many", "Ratio"],
        ["One run of 8,000 steps", milliseconds(short), milliseconds(long), f"{long / short:.1f}"],
        ["Peak memory over 5,000 runs", f"{few:.1f} MB", f"{many:.1f} MB", f"{many / few:.2f}"],
    )


def browser(measured: dict[str, Any]) -> None:
    table(
        [f"In Chromium {measured['version'].split('.')[0]}", "Measured"],
        ["Two threads of 100,000 increments, explained", milliseconds(measured["long_loop"])],
        ["Paste, Apply, proof: the opening example", milliseconds(measured["fixed"]["example"])],
        ["The same for 100,000 increments", milliseconds(measured["fixed"]["counter"])],
    )
    visits = {"A script in a link": measured["link"], "The opening example": measured["example"]}
    rows = (
        [
            title,
            *(milliseconds(visit[name]) for name in ("cold", "cached")),
            *(f"{visit[name] / 1e6:.2f} MB" for name in ("bytes", "all_bytes")),
        ]
        for title, visit in visits.items()
    )
    table(["First explanation of", "Cold", "From the cache", "Fetched by then", "In all"], *rows)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./do bench", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}")
    parts = parser.parse_args().parts or PARTS
    if unknown := set(parts) - set(PARTS):
        parser.error(f"no part is called {min(unknown)}; they are {', '.join(PARTS)}")
    buggy = buggy_scripts() if "findings" in parts else []
    provable = provable_scripts() if "size" in parts else []
    scripts = {"proofs": PROOFS, "buggy": buggy, "provable": provable, "unending": UNENDING}
    job = json.dumps(scripts, default=str)
    measured = output_of("node", "bench/browser.js", job) if "browser" in parts else None
    if "proofs" in parts:
        proofs(measured and measured["proofs"])
    if "size" in parts:
        size(measured and measured["size"])
    if "findings" in parts:
        findings(measured and measured["findings"])
    if "deep" in parts:
        deep()
    if "scaling" in parts:
        scaling()
    if "growth" in parts:
        growth()
    if "cores" in parts:
        cores(measured and measured["rates"])
    if "homework" in parts:
        homework()
    if measured:
        browser(measured)


if __name__ == "__main__":
    main()
