"""Finds and explains races and deadlocks in threaded Python scripts."""

from ._checks import ScheduleError, ScriptError, VerdictError, check, run_with_schedule
from ._command import CommandError
from ._exports import export
from ._fixes import Fix, Fixes, fix
from ._functions import FunctionError
from ._report import Finding, Report, Verdict
from ._schedules import Schedule, Turn, schedule_strategy

__all__ = [
    "CommandError",
    "Finding",
    "Fix",
    "Fixes",
    "FunctionError",
    "Report",
    "Schedule",
    "ScheduleError",
    "ScriptError",
    "Turn",
    "Verdict",
    "VerdictError",
    "check",
    "export",
    "fix",
    "run_with_schedule",
    "schedule_strategy",
]
