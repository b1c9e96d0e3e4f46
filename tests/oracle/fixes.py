"""Fixes each script of two folders that fails, deadlocks or depends on timing, and runs the patched
script on CPython. It prints the figure of docs/fixes.md.
"""

import ast
import json
import re
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

COMMAND = "bin/photofinish"
FOLDERS = ["classic", "field"]
BROKEN = re.compile(r"^# expect: (fails|deadlock|timing)$", re.MULTILINE)
# In runs, so that the figure is the same on any machine.
BUDGET = ["--executions", "12000", "--seconds", "600"]
LEAST_SHARE = 0.8
PATIENCE = 60


def census(source):
    """What a patch must neither add nor take away."""
    nodes = list(ast.walk(ast.parse(source)))
    names = [ast.unparse(it.func).rpartition(".")[2] for it in nodes if isinstance(it, ast.Call)]
    handlers = [it.type for it in nodes if isinstance(it, ast.ExceptHandler)]
    return {
        "checks": Counter(ast.dump(it) for it in nodes if isinstance(it, ast.Assert | ast.Raise)),
        "threads": Counter(
            it for it in names if it in ("Thread", "start", "submit", "create_task")
        ),
        # An empty queue is the answer to a question, and no fault.
        "handlers": [ast.dump(it) for it in handlers if not ast.unparse(it).endswith("Empty")],
        "comments": Counter(re.findall(r"#.*", source)),
    }


def judge(script):
    """The verdict of its best fix, and what is wrong with that fix."""
    command = [COMMAND, "fix", script, "--json", *BUDGET]
    fixes = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)["fixes"]
    if not fixes:
        return None, None
    source, verdict = fixes[0]["source"], fixes[0]["verdict"]
    before, after = census(script.read_text()), census(source)
    if changed := [name for name in before if before[name] != after[name]]:
        return verdict, f"the patch changes its {changed[0]}"
    ran = subprocess.run(
        [sys.executable, "-I", "-"], input=source, capture_output=True, text=True, timeout=PATIENCE
    )
    is_clean = ran.returncode == 0 and "Traceback" not in ran.stderr
    return verdict, None if is_clean else ran.stderr


def main():
    corpus = Path(__file__).parent.parent / "corpus"
    scripts = [it for folder in FOLDERS for it in sorted((corpus / folder).glob("*.py"))]
    scripts = [it for it in scripts if BROKEN.search(it.read_text())]
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(judge, scripts))
    for script, (verdict, fault) in zip(scripts, results, strict=True):
        if verdict != "safe" or fault:
            print(f"{script.parent.name}/{script.name}: {fault or verdict or 'no fix'}")
    proved = sum(verdict == "safe" for verdict, _ in results)
    print(f"{proved} of {len(scripts)} scripts get a proved fix.")
    return int(proved < LEAST_SHARE * len(scripts) or any(fault for _, fault in results))


if __name__ == "__main__":
    sys.exit(main())
