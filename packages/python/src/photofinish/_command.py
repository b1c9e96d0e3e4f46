"""Finds and runs the command that was installed with this package."""

import subprocess
from functools import cache
from importlib import metadata
from pathlib import Path


class CommandError(RuntimeError):
    """The command is missing, or refused what it was given."""


@cache
def executable() -> Path:
    """Never the one on PATH, which may be of another version."""
    try:
        files = metadata.files("photofinish") or []
    except metadata.PackageNotFoundError:
        files = []
    recorded = [Path(str(file.locate())) for file in files if file.name == "photofinish"]
    # `pip install --target` moves the command after recording where it is.
    for path in [*recorded, Path(__file__).parent.parent / "bin" / "photofinish"]:
        if path.is_file():
            return path.resolve()
    raise CommandError("The photofinish command is missing. Install the wheel again.")


def run(*arguments: str, given: bytes = b"", folder: Path | None = None) -> str:
    """What the command prints. Its exit status only matters if that is nothing."""
    command = [str(executable()), *arguments]
    try:
        ran = subprocess.run(command, input=given, capture_output=True, cwd=folder, check=False)
    except OSError as error:
        raise CommandError(f"The command cannot be run: {error.strerror}.") from error
    if ran.returncode != 0 and not ran.stdout:
        complaint = ran.stderr.decode(errors="replace").strip().removeprefix("error: ")
        complaint = complaint.removesuffix("For more information, try '--help'.").strip()
        raise CommandError(complaint or f"The command ended with status {ran.returncode}.")
    return ran.stdout.decode()


def encode(source: str) -> bytes:
    """The mark overrules a coding comment, as the text is already decoded."""
    return source.removeprefix("\ufeff").encode("utf-8-sig", errors="surrogatepass")


def flags(**options: object) -> list[str]:
    return [f"--{name}={value}" for name, value in options.items() if value is not None]
