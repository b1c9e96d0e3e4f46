"""`python -m photofinish`, for when the command is not on PATH."""

import os
import sys

from ._command import executable

if __name__ == "__main__":
    os.execv(executable(), ["photofinish", *sys.argv[1:]])
