"""`input` and `sys.stdin`, which read what the user gave.

Given text ends as a pipe's does. With none, `input` gives empty lines and `sys.stdin` is empty.
How far it has been read is one of the run's counters, so two threads that read it conflict.
"""

from __future__ import annotations

import sys

import _photofinish

import _run
import _steps
from _boot import supplies
from _boot.refusals import refuse, refusing
from _calls import call
from _insides import touch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Self

# Threads that were started before a prompt get some way before it is answered. It is longer
# than the hold-ups under which output is compared, and ends at no usual tick of a loop.
_TYPING_SECONDS = 2.505
# A script that asks until it likes the answer would otherwise seem to hang.
_MOST_EMPTY_LINES = 50
_EMPTY_LINE = f"input() was answered with an empty line. {supplies.GIVE_INPUT}"
_EMPTY_STREAM = f"sys.stdin was empty, as there is no input. {supplies.GIVE_INPUT}"


def _take(size: int | None, to_end_of_line: bool, remark: str) -> str:
    if _photofinish.importing():
        refuse("Reading input during an import", "Read it in the script, or in a function.")
    _run.counters.step()
    touch(_run.counters)
    text = (_photofinish.given_input() or "").replace("\r\n", "\n")
    start = _run.numbers.setdefault("input", 0)
    if not text:
        _photofinish.unobserved(_note_unanswered, remark)
        return ""
    end = (text.find("\n", start) + 1 or len(text)) if to_end_of_line else len(text)
    if size is not None and size >= 0:
        end = min(end, start + size)
    _run.numbers["input"] = end
    return text[start:end]


def _note_unanswered(remark: str) -> None:
    _photofinish.remark(remark)
    frame = sys._getframe()
    while frame.f_back and frame.f_code.co_filename.startswith("<runtime>"):
        frame = frame.f_back
    supplies.unanswered_prompts.append((frame.f_code.co_filename, frame.f_lineno))
    if len(supplies.unanswered_prompts) > _MOST_EMPTY_LINES:
        _photofinish.unsupported(
            f"The script is still asking for input after {_MOST_EMPTY_LINES} empty lines. "
            + supplies.GIVE_INPUT
        )


class Keyboard:
    """`sys.stdin`."""

    name, mode, encoding, errors, closed = "<stdin>", "r", "utf-8", "strict", False
    fileno = refusing("sys.stdin.fileno", "Standard input is no file here.")

    @property
    def buffer(self) -> object:
        refuse("sys.stdin.buffer", "Read text from sys.stdin, and encode it.")

    def read(self, size: int | None = -1, /) -> str:
        return _take(size, False, _EMPTY_STREAM)

    def readline(self, size: int | None = -1, /) -> str:
        return _take(size, True, _EMPTY_STREAM)

    def readlines(self) -> list[str]:
        return _steps.to_list(self)

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> str:
        if line := self.readline():
            return line
        raise StopIteration

    def isatty(self) -> bool:
        return False

    def readable(self) -> bool:
        return True

    def flush(self) -> None:
        """There is nothing to write."""


stdin = Keyboard()


def input(prompt: object = "", /) -> str:
    source = _steps.get(sys, "stdin")
    if text := call(str, (prompt,)):
        call(_steps.get(_steps.get(sys, "stdout"), "write"), (text,))
    if source is stdin:
        _photofinish.sleep(_TYPING_SECONDS)
        line = _take(None, True, _EMPTY_LINE)
        if not _photofinish.given_input():
            return ""
    else:
        line = call(_steps.get(source, "readline"))
    if not line:
        raise EOFError("EOF when reading a line")
    return line.removesuffix("\n")
