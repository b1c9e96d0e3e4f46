"""The file system in memory.

Only `step` and `step_in_memory` take a step, and every other call joins the current one. One that
fails gives its errno as a negative number. One that fills the disk ends the run.
"""

def step() -> None:
    """Take a step for a system call."""

def step_in_memory() -> None:
    """Take a step for a file object's own buffers."""

def kind(of: str | int, /) -> int:
    """The bits of `st_mode` that tell a file from a folder. No write to the file conflicts."""

def status(of: str | int, /) -> tuple[int, int, int, int] | int:
    """The mode, the node's number, the size, and the virtual nanosecond of its last change."""

def set_permissions(of: str | int, mode: int, /) -> int | None: ...
def set_time(of: str | int, nanoseconds: int | None, /) -> int | None: ...
def make_folder(path: str, mode: int, /) -> int | None: ...
def remove(path: str, is_folder: bool, /) -> int | None: ...
def rename(old: str, new: str, /) -> int | None: ...
def link(old: str, new: str, /) -> int | None: ...
def listing(path: str, /) -> list[tuple[str, int]] | int:
    """Each name in order, with its `kind`."""

def working_folder() -> str: ...
def change_folder(path: str, /) -> int | None: ...
def temporary_name() -> str:
    """A new name, which no schedule changes, and which outcomes leave out."""

def open(path: str, flags: int, mode: int, /) -> int: ...
def read(file: int, most: int, /) -> bytes | int: ...
def write(file: int, data: bytes, /) -> int | None: ...
def seek(file: int, by: int, whence: int, /) -> int: ...
def truncate(file: int, size: int, /) -> int | None: ...
def close(file: int, /) -> int | None: ...
def is_open(file: int, /) -> bool: ...
def buffer(file: int, data: bytes, is_text: bool, capacity: int, /) -> int | None:
    """Write as a file object does whose buffer for bytes has this `capacity`."""

def flush(file: int, capacity: int, /) -> int:
    """Gives how many bytes were waiting."""

def waiting(file: int, /) -> int: ...
def ahead(file: int, /) -> bytes | int:
    """What a file object has read, and has yet to give to the script."""

def set_ahead(file: int, data: bytes, /) -> int | None: ...
def hold(file: int, /) -> int | None:
    """Say that it will be closed, and not just dropped."""

def let_go(file: int, /) -> None:
    """Its file object has died. If anything is left to write, the thread's next step does so."""

def never_found() -> list[str]:
    """The paths that the run has looked for, and at which there has never been anything."""

def suspect_missing(message: str, paths: list[str], /) -> None:
    """As `_photofinish.suspect`, unless another thread goes on to make one of `paths`."""
