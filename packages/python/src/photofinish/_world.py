"""What a script is given besides its own text, as options of the command."""

import json
import os
import sys
import sysconfig
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

Location = str | os.PathLike[str]
Files = Mapping[str, str | bytes | os.PathLike[str]] | Sequence[Location]
Replies = Sequence[Mapping[str, Any]] | os.PathLike[str]
Comparison = Literal["sorted", "ordered", "ignored"]

# The pytest plug-in keeps one here for each session that is running.
projects: list[Callable[[], list[Path]]] = []


@dataclass(frozen=True)
class World:
    path: Location | Sequence[Location] = ()
    files: Files = ()
    input: str | None = None
    arguments: Sequence[str] = ()
    replies: Replies | None = None
    output: Comparison | None = None

    def __post_init__(self) -> None:
        # A str is a sequence too, of its letters.
        for name in ("files", "arguments", "replies"):
            if isinstance(getattr(self, name), str | bytes):
                raise TypeError(
                    f"{name} must be a list, not a {type(getattr(self, name)).__name__}"
                )
        if not isinstance(self.input, str | None):
            raise TypeError(f"input must be a str, not {type(self.input).__name__}")

    def is_in_memory(self) -> bool:
        """Whether any of it is no file that a command could be given later."""
        contents = self.files.values() if isinstance(self.files, Mapping) else ()
        return isinstance(self.replies, Sequence) or any(
            isinstance(it, str | bytes) for it in contents
        )

    @contextmanager
    def options(self, modules: Mapping[str, str], found: list[Path]) -> Iterator[list[str]]:
        """`modules` are given too, and `found` is imported from after its own path."""
        with tempfile.TemporaryDirectory(prefix="photofinish-") as folder:

            def on_disk(contents: str | bytes | os.PathLike[str]) -> str:
                if isinstance(contents, os.PathLike):
                    return os.fspath(contents)
                if not isinstance(contents, str | bytes):
                    kind = type(contents).__name__
                    raise TypeError(f"a file is given as a str, bytes or a Path, not {kind}")
                with tempfile.NamedTemporaryFile(dir=folder, delete=False) as file:
                    file.write(contents.encode() if isinstance(contents, str) else contents)
                return file.name

            paths = [self.path] if isinstance(self.path, str | os.PathLike) else self.path
            paths = [*paths, *found]
            words = [f"--path={it}" for it in dict.fromkeys(os.fspath(it) for it in paths)]
            if isinstance(self.files, Mapping):
                named = {**modules, **self.files}
            else:
                named = dict(modules)
                words += [f"--file={os.fspath(path)}" for path in self.files]
            words += [f"--file={name}={on_disk(contents)}" for name, contents in named.items()]
            if isinstance(self.replies, os.PathLike):
                words.append(f"--replies={os.fspath(self.replies)}")
            elif self.replies is not None:
                words.append(f"--replies={on_disk(json.dumps(self.replies))}")
            for name, value in {"input": self.input, "output": self.output}.items():
                words += [] if value is None else [f"--{name}={value}"]
            yield words + (["--", *map(str, self.arguments)] if self.arguments else [])


def project_path() -> list[Path]:
    """Where the project under test and its dependencies are, if pytest is running."""
    return projects[-1]() if projects else []


def import_path() -> list[Path]:
    """The folders that this process imports from, but for its standard library."""
    folders = [Path(entry).absolute() for entry in sys.path]
    # An editable install may be found by a hook, and not through `sys.path`.
    for name, module in list(sys.modules.items()):
        if name.isidentifier() and name not in sys.stdlib_module_names:
            file = getattr(module, "__dict__", {}).get("__file__")
            if isinstance(file, str) and Path(file).parts[-2:] == (name, "__init__.py"):
                folders.append(Path(file).absolute().parents[1])
    standard = Path(sysconfig.get_path("stdlib"))
    return [
        folder
        for folder in dict.fromkeys(folders)
        if folder != standard and folder.name != "lib-dynload" and folder.is_dir()
    ]
