"""Checks the `gil` label of a lost update against CPython with the GIL.

CPython hands over the GIL only at a *check* of its pending work, and runs signal handlers at the
same checks. So a handler that adds to the total, and then raises its signal again, acts as a thread
that takes the GIL at every chance. If a statement has a check between its read and its write, the
handler's addition is lost, on every run.

In `total += abs(1)` there is a check as `abs` returns, after `total` was read, so one is lost.

The two differ where C code looks for signals by itself, as in `str(1)`, or lets go of the GIL by
itself, as in `sleep`. No case rests on those, which `--stress` confirms with real threads.
"""

import _thread
import argparse
import signal
import sys
import textwrap
import threading
import time

from oracle import engine
from oracle.cores import pin
from oracle.gil_cases import COLD, LOSING, PLAIN, PRELUDE, SUBTLE

WARM = 300
TURNS = 20_000
RACE = """
threads = [threading.Thread(target=work) for _ in range(2)]
for thread in threads: thread.start()
for thread in threads: thread.join()
assert added() == 2
"""


def program(statement):
    body = textwrap.indent(f"global total, money, elapsed, share\n{statement}", "    ")
    return f"{PRELUDE}\ndef work():\n{body}\n"


def load(statement, warm_up):
    names = {}
    exec(program(statement), names)
    for _ in range(warm_up):
        names["work"]()
    return names


class Trip:
    """Raises a signal by subscript, since a call would be followed by a check."""

    __getitem__ = _thread.interrupt_main


def loses_to_handler(statement, warm_up):
    names, trip = load(statement, warm_up), Trip()
    # A copy, so that the handler's turns do not specialise the statement under test.
    exec(program(statement).removeprefix(PRELUDE).replace("def work", "def rival"), names)
    turns, armed = warm_up + 1, True

    def handler(*_):
        nonlocal turns
        if armed:
            names["rival"]()
            turns += 1
            trip[signal.SIGUSR1]

    signal.signal(signal.SIGUSR1, handler)
    trip[signal.SIGUSR1]
    names["work"]()
    armed = False
    return names["added"]() != turns


def loses_to_thread(statement, seconds):
    names, turns = load(statement, WARM), WARM

    def worker(core):
        pin(core)
        for _ in range(TURNS):
            names["work"]()

    sys.setswitchinterval(1e-6)
    deadline = time.monotonic() + seconds
    while names["added"]() == turns and time.monotonic() < deadline:
        threads = [threading.Thread(target=worker, args=[core]) for core in (0, -1)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        turns += 2 * TURNS
    return names["added"]() != turns


def label(binary, statement):
    try:
        report = engine.check(binary, program(statement) + RACE)
    except engine.CrashError as crash:
        return f"a crash ({crash})"
    if report["verdict"] != "fails":
        return f"the verdict {report['verdict']}"
    return report["findings"][0]["gil"]


def faults(statement, binary, stress):
    cold, warm = statement in COLD + LOSING, statement in LOSING
    if (loses_to_handler(statement, 0), loses_to_handler(statement, WARM)) != (cold, warm):
        yield "CPython's checks are not where the table says"
    if stress and loses_to_thread(statement, 30 if warm else 0.5) != warm:
        yield f"stress {'lost no' if warm else 'lost'} updates, against the table"
    allowed = ["impossible"] * (not cold) + ["possible", "unknown"] * (statement not in PLAIN)
    if (given := label(binary, statement)) not in allowed:
        yield f"Photofinish gives {given}, not {' or '.join(allowed)}"


def main():
    parser = argparse.ArgumentParser(
        prog="python -m oracle.gil", description=__doc__.split("\n")[0]
    )
    parser.add_argument("--binary", default="bin/photofinish", help="the command to test")
    parser.add_argument("--stress", action="store_true", help="also race real threads")
    chosen = parser.parse_args()
    if not sys._is_gil_enabled():
        sys.exit("This needs the build with the GIL.")
    statements, wrong = PLAIN + SUBTLE + COLD + LOSING, 0
    for statement in statements:
        for fault in faults(statement, chosen.binary, chosen.stress):
            wrong += 1
            print(f"{statement!r}: {fault}", flush=True)
    print(f"GIL labels: {len(statements)} statements, {wrong} disagreements")
    sys.exit(wrong > 0)


if __name__ == "__main__":
    main()
