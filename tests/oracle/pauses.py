"""Makes CPython pause a run before each bytecode that could touch shared state.

An instruction is *quiet* if it is known to touch nothing that another thread changes. Pausing there
too would give the same outcomes from many more schedules. Everything else is a pause, in the
program and in the library's Python alike.

Invariant: between two pauses a thread touches shared state at most once. It rests on promises that
the generator keeps: of the variables that threads share, only `v` and `w` are rebound; and no
attribute that is named like a built-in's method or a library's function is assigned.

`x.append(v)` pauses before it loads `v` and before the call. In `sorted(x, key=f)`, the return from
`f` is a pause as well, since the built-in goes on from there with no instruction of its own.
"""

import collections
import dis
import importlib
import io
import os
import re
import sys
import types

from oracle.generator import FILENAME, MODULES

monitoring = sys.monitoring
TOOL = monitoring.DEBUGGER_ID
QUIET = re.compile(
    "LOAD_(FAST.*|CONST|SMALL_INT|COMMON_CONSTANT|SPECIAL|BUILD_CLASS)|(STORE|DELETE)_FAST.*"
    "|POP_.*|PUSH_.*|JUMP_.*|END_(FOR|SEND)|IMPORT_.*|MAKE_.*|BUILD_(TUPLE|LIST|SLICE|STRING)"
    "|COPY|SWAP|NOP|NOT_TAKEN|RESUME|EXTENDED_ARG|IS_OP|UNARY_NOT|LIST_APPEND|COPY_FREE_VARS"
    "|SET_FUNCTION_ATTRIBUTE|RETURN_GENERATOR|CHECK_EXC_MATCH|RERAISE|CALL_INTRINSIC_1"
    "|MATCH_(SEQUENCE|MAPPING)"
)
VARIABLE = re.compile("(LOAD|STORE|DELETE)_(GLOBAL|NAME|DEREF)")
REBOUND = {"v", "w"}
# The lines that start, join and lock, which `baton` pauses in by itself, and the threads' handlers.
SCAFFOLD = re.compile(r" *(t\d( = .*|\.start\(\)|\.join\(\))|with lock:|e\d = type.*)")
OWNERS = [list, dict, set, str, bytearray, collections.deque, collections.OrderedDict, io.StringIO]
METHODS = {
    name
    for owner in OWNERS + [importlib.import_module(module) for module in MODULES]
    for name in dir(owner)
    if not name.startswith("_") and callable(getattr(owner, name))
}
# Code that runs only until some cache is warm would make a schedule mean two things.
CACHING = re.compile(r"<frozen (abc|importlib.*)>|.*/(re/\w+|enum|copyreg|encodings/\w+)\.py")
CACHING_FUNCTIONS = {"__subclasshook__", "_check_methods"}
HERE = os.path.dirname(__file__)


class Pauses:
    """While entered, pauses `run`. With `everywhere`, no instruction of the program is quiet."""

    def __init__(self, source, everywhere=False):
        lines = enumerate(source.splitlines(), 1)
        self.scaffold = {number for number, line in lines if SCAFFOLD.fullmatch(line)}
        self.everywhere = everywhere
        self.run = None
        self.plans = {}
        # The calls from Python straight to Python that have not yet returned.
        self.direct = set()

    def __enter__(self):
        events = monitoring.events
        monitoring.use_tool_id(TOOL, "oracle")
        monitoring.register_callback(TOOL, events.INSTRUCTION, self.on_instruction)
        monitoring.register_callback(TOOL, events.CALL, self.on_call)
        monitoring.register_callback(TOOL, events.PY_THROW, self.on_throw)
        monitoring.set_events(TOOL, events.INSTRUCTION | events.CALL | events.PY_THROW)
        if self.everywhere:
            monitoring.restart_events()
        return self

    def __exit__(self, *_):
        monitoring.free_tool_id(TOOL)

    def plan(self, code):
        """The name of each instruction that is not quiet, by its offset."""
        plan = self.plans.get(code)
        if plan is None:
            watched = not (
                code.co_filename.startswith(HERE)
                or CACHING.fullmatch(code.co_filename)
                or code.co_name in CACHING_FUNCTIONS
            )
            instructions = dis.get_instructions(code) if watched else []
            plan = {i.offset: i.opname for i in instructions if not self.is_quiet(code, i)}
            self.plans[code] = plan
        return plan

    def is_quiet(self, code, instruction):
        name, own = instruction.opname, code.co_filename == FILENAME
        if own and instruction.positions.lineno in self.scaffold:
            return True
        if name in ("CALL", "CALL_KW") or (own and self.everywhere):
            return False
        if VARIABLE.fullmatch(name):
            return instruction.argval not in REBOUND
        if name == "LOAD_ATTR":
            return instruction.argval in METHODS
        if name == "RETURN_VALUE" and own and re.fullmatch(r"thread\d", code.co_name):
            return True
        return QUIET.fullmatch(name) is not None

    def on_instruction(self, code, offset):
        name = self.plan(code).get(offset)
        if name is None or name in ("CALL", "CALL_KW"):
            return monitoring.DISABLE
        run = self.run
        if run is None or len(run.threads) == 1:
            return None
        if name == "RETURN_VALUE" and not self.everywhere:
            caller = sys._getframe(2)
            call = (caller, caller.f_lasti, code)
            if call in self.direct:
                self.direct.remove(call)
                return None
        run.pause(offset)
        return None

    def on_call(self, code, offset, function, _):
        if self.plan(code).get(offset) not in ("CALL", "CALL_KW"):
            return monitoring.DISABLE
        run = self.run
        if run is None or len(run.threads) == 1:
            return None
        if type(function) is types.MethodType:
            function = function.__func__
        if type(function) is types.FunctionType and not self.everywhere:
            self.direct.add((sys._getframe(1), offset, function.__code__))
        else:
            run.pause(offset)
        return None

    def on_throw(self, code, offset, _):
        """Others can see that a generator is running, even if it only unwinds."""
        if self.run is not None and len(self.run.threads) > 1 and code.co_filename == FILENAME:
            self.run.pause(offset)
