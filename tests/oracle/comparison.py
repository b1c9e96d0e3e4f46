"""Judges the engine's report on one program by what CPython can print.

CPython's outcomes come in two sets: *plain*, from switches between bytecodes, and *walked*, from
switches inside the built-ins that walk as well. Either may be *capped*, and then lacks some.

Invariant: a disagreement is certain. An outcome that the engine missed was really printed, so a cap
cannot make it wrong. An outcome is impossible only if complete sets lack it; if they are capped,
the program is counted as unsettled.

Take `sum(x)` against `x.reverse()` on [1, 2]. Plain gives 3, and walked gives 2 and 3. So `safe`
is false, a report of 2 and 3 is right, and a report of 5 is impossible.
"""

from typing import NamedTuple

from oracle import halfway, walking

CAP = 1000
# Only to settle an outcome that the first search did not reach.
DEEP_CAP = 40_000


class Judgement(NamedTuple):
    verdict: str
    # Each a heading and its detail.
    disagreements: list[tuple[str, str]]
    # Whether CPython has one outcome, so that `safe` is the right verdict.
    single: bool = False
    capped: bool = False
    unsettled: bool = False


def judge(source, report, enumerate_outcomes):
    """`enumerate_outcomes(source, cap, form)` gives CPython's outcomes."""
    verdict = report["verdict"]
    if verdict == "error":
        return Judgement(verdict, [("ERROR", report["error"]["message"])])
    found = {outcome["output"] for outcome in report["outcomes"]}
    plain = enumerate_outcomes(source, CAP, "plain")
    walks = walking.has_walks(source)
    possible, complete = plain.outputs, plain.complete
    if walks and (len(possible) == 1 or not found <= possible):
        walked = enumerate_outcomes(source, CAP, "walked")
        possible, complete = possible | walked.outputs, walked.complete
    form = "walked" if walks else "plain"
    if halfway.applies(source) and not found <= possible:
        form = "halfway"
        torn = enumerate_outcomes(source, CAP, form)
        possible, complete = possible | (torn.outputs & found), torn.complete
    if not complete and not found <= possible:
        deep = enumerate_outcomes(source, DEEP_CAP, form)
        reached = deep.outputs & found if form == "halfway" else deep.outputs
        possible, complete = possible | reached, deep.complete

    disagreements = []

    def disagree(heading, label, outputs):
        lines = [f"{label}: {output}" for output in sorted(outputs)]
        lines += [f"both: {output}" for output in sorted(found & possible)]
        disagreements.append((heading, "\n".join(lines)))

    if verdict == "safe" and possible - found:
        heading = "FALSE SAFE" if plain.outputs - found else "FALSE SAFE inside a built-in"
        disagree(heading, "only CPython", possible - found)
    elif report["search"]["exhaustive"] and plain.outputs - found:
        disagree("MISSED", "only CPython", plain.outputs - found)
    if complete and found - possible:
        disagree("IMPOSSIBLE", "only Photofinish", found - possible)
    # The threads catch every exception, and have one lock and no clock.
    for finding in report["findings"]:
        if finding["kind"] != "varies":
            disagreements.append(("IMPOSSIBLE", f"{finding['kind']}: {finding['summary']}"))
    single = complete and len(possible) == 1
    unsettled = not complete and not found <= possible
    return Judgement(verdict, disagreements, single, not complete, unsettled)


def prepare(source, enumerate_outcomes):
    """Asks for the outcomes that `judge` is likely to need, whatever the engine says."""
    enumerate_outcomes(source, CAP, "plain")
    if walking.has_walks(source):
        enumerate_outcomes(source, CAP, "walked")
