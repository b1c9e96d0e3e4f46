"""Says what came of the run."""

import sys
import tempfile
from pathlib import Path

from .forcing import Run, read_source
from .launching import make_run
from .outcomes import differences
from .pauses import compiled
from .plan import Ending, Finding

PASSES, FAILS, UNDECIDED = range(3)
HAPPENINGS = {
    "deadlock": "the threads above are stuck for good",
    "hang": "the script does not end",
    "varies": "the output depends on the schedule",
    "passes": "nothing went wrong",
}


def is_changed(finding: Finding, script: Path) -> bool:
    compiled(read_source(script, finding.script), str(script))
    modules = {script.parent / name: it for name, it in finding.files.items() if name[-3:] == ".py"}
    texts = modules | {script: finding.script}
    return any(it.is_file() and read_source(it, str(old)) != old for it, old in texts.items())


def judge(finding: Finding, run: Ending, is_edited: bool) -> tuple[int, str]:
    what = HAPPENINGS.get(run.kind) or f"{run.exception} was raised on {run.lines[0] or 'no line'}"
    has_gil = getattr(sys, "_is_gil_enabled", lambda: True)()
    failed = f"{what}.\n{finding.gil_note * has_gil}".replace(" on no line", "").strip()
    if is_edited and (run.kind == "passes" or (run.kind == "hang" and finding.is_endless)):
        prevented = f" A switch can no longer be made: {run.detour}." if run.detour else ""
        return PASSES, f"Passed: nothing went wrong.{prevented}"
    if is_edited and run.kind == "hang" and finding.kind not in ("hang", "deadlock"):
        return UNDECIDED, "The run cannot be judged: it went on for too long."
    if is_edited:
        return FAILS, f"Failed: {failed}"
    if (run.kind, run.exception) == (finding.kind, finding.exception):
        if run.kind == "passes" and not run.detour:
            return PASSES, "Followed the schedule: nothing went wrong."
        if run.kind != "passes" and set(finding.lines) <= set(run.lines):
            return FAILS, f"Reproduced: {failed}"
    where = finding.obstacle or run.detour or "each switch was made, to another effect"
    return UNDECIDED, f"Lost the schedule: {where}. In this run {what}."


def force(finding: Finding, script: Path | None = None) -> tuple[int, str]:
    """Prints what the run showed, and gives the exit status and a sentence."""
    folder = tempfile.TemporaryDirectory()
    try:
        if script and finding.is_harness:
            Path(folder.name, "solution.py").write_bytes(script.read_bytes())
            script = Path(folder.name, "script.py")
            script.write_bytes(finding.script.encode())
        edited = script.resolve() if script and is_changed(finding, script) else None
        run = make_run(finding, edited, "forced")
        for stream, text in (sys.stdout, run.out), (sys.stderr, run.errors + run.stacks):
            lines = text.splitlines(keepends=True)
            print(*lines[-100 * (run.kind == "hang") :], sep="", end="", file=stream, flush=True)
        if (
            run.kind == "passes"
            and finding.other_plan
            and (diff := differences(finding, edited, run))
        ):
            print(*diff, sep="\n")
            run = run._replace(kind="varies")
        return judge(finding, run, edited is not None)
    except Exception as error:  # Left uncaught, it would exit with the status of a failure.
        return UNDECIDED, f"The run cannot be judged: {error}"
    finally:
        folder.cleanup()


def main(finding: Finding) -> int:
    match sys.argv[1:]:
        case ["--run", how, script, record]:
            plan = finding.plan if how == "forced" else finding.other_plan or finding.plan
            Run(finding, plan, script, Path(record)).go(is_skewed=how == "skewed")
        case [] | [_] if not sys.argv[-1].startswith("-"):
            sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
            status, sentence = force(finding, Path(sys.argv[1]) if sys.argv[1:] else None)
        case _:
            status, sentence = UNDECIDED, f"Usage: python {sys.argv[0]} [EDITED.py]"
    print(sentence)
    return status
