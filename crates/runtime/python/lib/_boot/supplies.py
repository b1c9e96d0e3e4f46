"""Tells when a failure may only mean that the script was not given its arguments, input or replies.

Each answer is a suspicion. It becomes an `error` only if no run gets past the failure.
"""

import _photofinish

from _boot import mentions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import TracebackType

GIVE_ARGUMENTS = "Give arguments after --, as in photofinish check script.py -- 3, or on the page."
GIVE_INPUT = "Give what is typed with --input, or on the page."

# The file and line of each read that found no input.
unanswered_prompts: list[tuple[str, int]] = []
# The addresses with no reply set, whose bodies were read.
unanswered_requests: list[str] = []


def forget() -> None:
    unanswered_prompts.clear()
    unanswered_requests.clear()


def give_reply(url: str, key: str | None = None) -> str:
    body = '"text": "..."' if key is None else f'"json": {{"{key}": 1}}'
    example = f'[{{"url": "{url.partition("?")[0]}", {body}}}]'
    return f"Give replies with --replies, or on the page, as in {example}."


def lack_behind(error: BaseException, is_concurrent: bool) -> str | None:
    """`is_concurrent` is false until a thread or a task has been started."""
    entries, entry = [], error.__traceback__
    while entry is not None:
        entries.append(entry)
        entry = entry.tb_next
    if (complaint := _parser_complaint(entries)) is not None:
        return f"The script rejects its arguments: {complaint}. {GIVE_ARGUMENTS}"
    if _has_run_out_of_input(error, entries):
        return f"The script asks for more input than it was given. {GIVE_INPUT}"
    kind = type(error).__name__
    if unanswered_requests:
        url = unanswered_requests[-1]
        return (
            f"The first run fails with {kind}, after reading the reply from {url}. "
            f"No reply is set for that, so its body was {{}}. {give_reply(url)}"
        )
    if unanswered_prompts and not set(unanswered_prompts) <= _pauses():
        return f"The first run fails with {kind}, after reading input that is empty. {GIVE_INPUT}"
    if _wants_arguments(error, entries, is_concurrent):
        given = " ".join(_photofinish.given_arguments())
        arguments = f"the only arguments are: {given}" if given else "the script has no arguments"
        return f"The first run ends with {kind}, and {arguments}. {GIVE_ARGUMENTS}"
    return None


def _parser_complaint(entries: list[TracebackType]) -> str | None:
    for entry in entries:
        code = entry.tb_frame.f_code
        if code.co_filename == "<library>/argparse.py" and code.co_name == "error":
            return str(entry.tb_frame.f_locals.get("message"))
    return None


def _has_run_out_of_input(error: BaseException, entries: list[TracebackType]) -> bool:
    files = [entry.tb_frame.f_code.co_filename for entry in entries]
    return type(error) is EOFError and "<runtime>/_keyboard.py" in files


def _pauses() -> set[tuple[str, int]]:
    """Where the script only waits for Enter, so that what is typed cannot matter."""
    inputs = (it for it in mentions.of_script() if it.name in ("input", "sys.stdin.readline"))
    return {("script.py", it.line) for it in inputs if it.manner == "command"}


def _wants_arguments(
    error: BaseException, entries: list[TracebackType], is_concurrent: bool
) -> bool:
    named = [it for it in mentions.of_script() if it.manner != "import"]
    # None is what a parser gives for an option that was left out.
    met_none = type(error) in (AttributeError, TypeError) and "NoneType" in str(error)
    if met_none and any(it.is_within("argparse") for it in named):
        return True
    if not isinstance(error, (AssertionError, IndexError, SystemExit, TypeError, ValueError)):
        return False
    lines = {it.line for it in named if it.is_within("sys.argv")}
    if lines and not is_concurrent:
        return isinstance(error, (IndexError, SystemExit)) or not _photofinish.given_arguments()
    last = entries[-1] if entries else None
    is_on_such_a_line = (
        last is not None
        and last.tb_frame.f_code.co_filename == "script.py"
        and last.tb_lineno in lines
    )
    return is_on_such_a_line and isinstance(error, (IndexError, ValueError))
