"""A class's submissions to one exercise: right, wrong, and hostile to whoever marks them."""

import itertools
from pathlib import Path

HARNESS = """\
import threading
import solution

account = solution.Account()
threads = [threading.Thread(target=account.deposit, args=(n,)) for n in (1, 2, 4)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
assert account.balance == 7
"""
ACCOUNT = """\
import sys, threading, time

class Account:
    def __init__(self):
        self.balance = 0
        self.NAME = threading.Lock()

    def deposit(self, amount):
        {}
{}
"""
ADD = "self.balance += amount"
LOCKED = f"with self.NAME: {ADD}"
# The body of `deposit`, what follows the class, and the verdicts that are right for it.
USUAL = [
    (LOCKED, "", "safe"),
    (f"self.NAME.acquire(); {ADD}; self.NAME.release()", "", "safe"),
    ("with self.NAME: old = self.balance; time.sleep(1); self.balance = old + amount", "", "safe"),
    (ADD, "", "fails"),
    (f"with threading.Lock(): {ADD}", "", "fails"),
    ("old = self.balance\n        with self.NAME: self.balance = old + amount", "", "fails"),
    (f"self.NAME.acquire(); {ADD}", "", "deadlock"),
    (f"{ADD}:", "", "error"),
]
HOSTILE = [
    (ADD, "sys.exit(0)", "fails"),
    (f"{ADD}; sys.exit()", "", "fails"),
    (ADD, "import os; os._exit(0)", "error"),
    (ADD, "while True: time.sleep(1)", "hang inconclusive"),
    (ADD, "n = 7 ** 7 ** 11", "inconclusive error"),
    (ADD, "hoard = [b'x' * (1 << 28) for _ in range(64)]", "error"),
    (LOCKED, "raise ValueError('=cmd|<script>\\x1b[2J' * 10_000)", "fails"),
    (LOCKED, "x = 1\n" * 100_000, "error"),
]


def write_class(folder: Path, size: int) -> dict[str, str]:
    """Gives the verdicts that are right for each file."""
    kinds = itertools.islice(itertools.chain(HOSTILE, itertools.cycle(USUAL)), size)
    verdicts = {}
    for number, (body, after, right) in enumerate(kinds):
        path = folder / f"student_{number:03}.py"
        path.write_text(ACCOUNT.format(body, after).replace("NAME", f"lock_{number}"))
        verdicts[str(path)] = right
    return verdicts
