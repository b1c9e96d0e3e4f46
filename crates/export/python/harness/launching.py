"""Makes a run in a temporary folder, and in a process that can be ended."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from .plan import Ending, Finding

# Nothing in a forced run waits for the real clock, so this is only for code that is stuck in C.
MOST_SECONDS = 120


def make_run(finding: Finding, edited: Path | None, how: str) -> Ending:
    given = {"project/script.py": finding.script.encode(), "tmp/unnamed/.keep": b""}
    given |= {f"stand_ins/{name}": it.encode() for name, it in finding.stand_ins.items()}
    for name, contents in finding.files.items():
        if edited and name.endswith(".py") and (edited.parent / name).is_file():
            contents = (edited.parent / name).read_bytes()
        given[f"project/{name}"] = contents.encode() if isinstance(contents, str) else contents
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        for name, data in given.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(data)
        script, record = edited or root / "project" / "script.py", root / "record.json"
        settings = {
            "PYTHONHASHSEED": "0",
            "PYTHONUTF8": "1",
            "TZ": "UTC",
            "TMPDIR": f"{root}/tmp/unnamed",
        }
        done = subprocess.run(
            [sys.executable, "-uBP", Path(__file__).resolve(), "--run", how, script, record],
            input=finding.input.encode(),
            capture_output=True,
            cwd=root / "project",
            env=os.environ | settings,
            timeout=MOST_SECONDS,
        )
        out, errors = (it.decode(errors="replace") for it in (done.stdout, done.stderr))
        if not record.exists():
            raise ChildProcessError(f"{errors}its process ended with status {done.returncode}")
        ending = Ending(*json.loads(record.read_bytes()))
        record.unlink()
        left = {it.relative_to(root).as_posix(): it for it in sorted(root.rglob("*"))}
        files = [
            f"{'…' if name.startswith('tmp/unnamed/') else name.removeprefix('project/')}: {line}"
            for name, path in left.items()
            if path.is_file() and path.read_bytes() != given.get(name)
            for line in path.read_text("utf-8", "replace").splitlines() or [""]
        ]
        files += [f"{name} (deleted)" for name in given if name not in left]
        stacks = ending.stacks.replace(f"{root / 'project'}{os.sep}", "")
        return ending._replace(stacks=stacks, out=out, errors=errors, files=files)
