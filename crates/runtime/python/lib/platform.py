"""What demonstrations print about the Python that they run on."""

import sys


def python_version() -> str:
    return ".".join(python_version_tuple())


def python_version_tuple() -> tuple[str, ...]:
    return tuple(map(str, sys.version_info[:3]))


def python_implementation() -> str:
    return "RustPython"


def system() -> str:
    return "Linux"


def machine() -> str:
    return "x86_64"


def node() -> str:
    return "localhost"
