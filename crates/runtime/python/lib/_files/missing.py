"""Tells a failure for want of a file that the user did not give from one of the script's own."""

import _disk

_LONGEST_CHAIN = 20
_PUNCTUATION = str.maketrans(dict.fromkeys("/'\"`:,;()[]!?", " "))


def suspect(error: BaseException) -> None:
    """If an uncaught exception comes of such a file, have the report say how to give it."""
    missing = _disk.never_found()
    if not missing:
        return
    chain = _chain(error)
    texts = [text for each in chain for text in _texts(each)]
    wanted = [path for path in missing if any(_mentions(text, path) for text in texts)]
    # A script that has looked for its file may give up without naming it.
    if not wanted and (isinstance(error, SystemExit) or _is_scripts_own_complaint(error)):
        wanted = missing
    if wanted:
        _disk.suspect_missing(_advice(wanted[0], chain), wanted)


def _chain(error: BaseException) -> list[BaseException]:
    chain = [error]
    while len(chain) < _LONGEST_CHAIN and (earlier := chain[-1].__cause__ or chain[-1].__context__):
        chain.append(earlier)
    return chain


def _is_scripts_own_complaint(error: BaseException) -> bool:
    return isinstance(error, FileNotFoundError) and error.filename is None


def _texts(error: BaseException) -> list[str]:
    if isinstance(error, FileNotFoundError) and error.filename is not None:
        return [str(error.filename), str(error.filename2 or "")]
    if isinstance(error, (OSError, LookupError)) and not isinstance(error, FileNotFoundError):
        return []
    return [text for text in error.args if type(text) is str]


def _mentions(text: str, path: str) -> bool:
    name, words = path.rpartition("/")[2].translate(_PUNCTUATION), text.translate(_PUNCTUATION)
    return f" {name} " in f" {words.removesuffix('.')} "


def _advice(path: str, chain: list[BaseException]) -> str:
    names = [str(each.filename) for each in chain if getattr(each, "filename", None)]  # type: ignore[attr-defined]
    last = path.rpartition("/")[2]
    if any(f"/{last}/" in f"/{name.rstrip('/')}" for name in names):
        return (
            f"The script needs the folder {path}, which it was not given. Have it call "
            "os.makedirs first, or give a file in that folder: with --file, or by dropping the "
            "folder on the page."
        )
    if path.startswith("/"):
        return (
            f"The script needs {path}, but it never sees the real disk. Have it use a path from "
            f"its own folder, such as {last}, and give that with --file, or drop it on the page."
        )
    return (
        f"The script needs {path}, which it was not given. Give it with --file {path}, or drop it "
        "on the page."
    )
