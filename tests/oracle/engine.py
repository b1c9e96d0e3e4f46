"""Asks the command for its report on a program."""

import json
import subprocess

# A number of runs, as a time limit would make the answer depend on the machine.
EXECUTIONS = 1000
PATIENCE = 300


class CrashError(Exception):
    pass


def check(binary, source, *flags):
    command = [binary, "check", "-", "--json", "--all", "--executions", str(EXECUTIONS), *flags]
    try:
        done = subprocess.run(
            command, input=source, capture_output=True, text=True, timeout=PATIENCE
        )
    except subprocess.TimeoutExpired:
        raise CrashError(f"no answer in {PATIENCE} seconds") from None
    try:
        report = json.loads(done.stdout)
    except ValueError:
        report = None
    if report is None or done.returncode not in range(4):
        raise CrashError(f"exit status {done.returncode}: {done.stderr.strip()}")
    return report
