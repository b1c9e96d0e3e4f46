"""Stops a thread between two bytecodes, when it comes to the end of its stint."""

import ast
import difflib
import dis
import sys
from collections.abc import Iterator, Mapping
from types import CodeType

from .baton import Baton
from .plan import Spot

ACTIONS = {
    "read": ("LOAD_GLOBAL", "LOAD_NAME", "LOAD_DEREF", "LOAD_ATTR", "LOAD_SUPER", "LOAD_FROM_DICT"),
    "write": ("STORE_GLOBAL", "STORE_NAME", "STORE_DEREF", "STORE_ATTR", "STORE_S", "DELETE_"),
    "operator": ("BINARY_OP", "COMPARE_OP", "CONTAINS_OP"),
    "enter": ("BEFORE_WITH", "BEFORE_ASYNC_WITH"),
    "exit": ("WITH_EXCEPT_START",),
    "turn": ("FOR_ITER",),
    "await": ("GET_AWAITABLE", "GET_ANEXT", "GET_YIELD_FROM_ITER"),
}
# An action, its name, and its first line, last line and last column.
type Operation = tuple[str, str, int, int, int]


def compiled(source: str, path: str) -> CodeType:
    code: CodeType = compile(source, path, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    return code


def operations(code: CodeType) -> Iterator[tuple[dis.Instruction, Operation]]:
    previous = None
    for it in dis.get_instructions(code):
        action = next((name for name, ops in ACTIONS.items() if it.opname.startswith(ops)), "")
        if it.opname in ("BINARY_SUBSCR", "BINARY_SLICE") or it.argrepr == "[]":
            action = "read"
        elif previous and it.opname in ("CALL", "CALL_KW", "CALL_FUNCTION_EX"):
            is_exit = (previous.argrepr, previous.positions) == ("None", it.positions)
            action = "enter" if previous.opname == "LOAD_SPECIAL" else "exit" if is_exit else "call"
        # Python 3.12 gives the whole statement as the place of these.
        span = (previous if previous and it.opname == "BEFORE_WITH" else it).positions
        line, end_line, _, column = (number or 0 for number in span or (0, 0, 0, 0))
        yield it, (action, it.argval if isinstance(it.argval, str) else "", line, end_line, column)
        previous = previous if it.opname == "EXTENDED_ARG" else it
    yield it._replace(offset=-1), ("return", code.co_name, *[code.co_firstlineno] * 2, 0)  # type: ignore[misc]


def all_operations(code: CodeType) -> Iterator[Operation]:
    yield from (operation for _, operation in operations(code))
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from all_operations(inner)


def find_in_source(spot: Spot, old: str, new: str, code: CodeType) -> Operation | None:
    """Finds a spot again, though lines have been added, indented or changed."""
    olds, news = ([line.strip() for line in text.split("\n")] for text in (old, new))
    changes = difflib.SequenceMatcher(None, olds, news, autojunk=False).get_opcodes()
    kind, start, _, first, last = next(it for it in changes if it[1] < spot.line <= it[2])
    lines = [first + spot.line - start] if kind == "equal" else list(range(first + 1, last + 1))
    if kind != "equal":
        lines = [at for at, line in enumerate(news, 1) if line == olds[spot.line - 1]] or lines
    margins = [len(line) - len(line.lstrip()) for line in ["", *new.split("\n")]]
    return min(
        (it for it in all_operations(code) if it[0] == spot.action and {*it[2:4]} & {*lines}),
        key=lambda it: (
            it[1] != spot.name and spot.action in ("read", "write", "return"),
            it[3] not in lines,
            abs(it[4] - margins[it[3]] - spot.column),
            it[3] - it[2],
            abs(it[3] - (first + spot.line - start)),
        ),
        default=None,
    )


def find_in_library(spot: Spot, code: CodeType) -> Operation | None:
    line = code.co_firstlineno + spot.line
    return min(
        (it for _, it in operations(code) if it[0] == spot.action and spot.name in ("", it[1])),
        key=lambda it: (abs(it[3] - line), abs(it[4] - spot.column)),
        default=None,
    )


def watch(baton: Baton, sources: Mapping[str, tuple[str, str, str]]) -> None:
    """`sources` has, by the path of each of the user's files, its name, old text and new text."""
    goals = (goal for it in baton.plan.stints for goal in (it.before, it.after, it.inside) if goal)
    spots = {spot for spot, _ in goals if spot}
    found = {
        (path, spot): find_in_source(spot, old, new, compiled(new, path))
        for path, (where, old, new) in sources.items()
        for spot in spots
        if spot.where == where
    }
    # For each instruction that is watched: its spots, and its name if it is the script's.
    table: dict[tuple[int, int], tuple[list[Spot], str]] = {}
    seen: list[CodeType] = []
    monitoring, events, tool = sys.monitoring, sys.monitoring.events, 4

    def begin(code: CodeType, _: int) -> object:
        path, function = (
            code.co_filename,
            f"{sys._getframe(1).f_globals.get('__name__')}:{code.co_qualname}",
        )
        wanted = {it: find_in_library(it, code) for it in spots if it.where == function}
        wanted |= {spot: it for (file, spot), it in found.items() if file == path}
        if (wanted or path in sources) and (id(code), -1) not in table:
            seen.append(code)
            is_awaiting = False
            for instruction, operation in operations(code):
                # What follows the start of an `await` is no sign that it is over.
                is_awaiting &= instruction.opname != "END_SEND"
                name = "await" if is_awaiting else instruction.opname
                is_awaiting |= operation[0] == "await"
                here = [spot for spot, it in wanted.items() if it == operation]
                table[id(code), instruction.offset] = here, name * (path in sources)
            monitoring.set_local_events(tool, code, events.INSTRUCTION | events.PY_RETURN)
        return monitoring.DISABLE

    def come_to(code: CodeType, offset: int) -> object:
        here, name = table.get((id(code), offset), ((), ""))
        if not baton.is_mine():
            return None
        me = baton.holder
        if name == "JUMP_BACKWARD":
            baton.turns += 1
            if baton.turns >= baton.last_turn:
                baton.give_way()
        elif baton.stint is None and offset >= 0:
            return monitoring.DISABLE
        while name and offset >= 0 and name != "await" and baton.is_past(me):
            baton.has_arrived = True
            baton.give_way()
        for spot in here:
            visits = me.visits if name else me.visits_inside
            visits[spot] += 1
            if name:
                me.visits_inside.clear()
            goal = baton.stint and (baton.stint.before if name else baton.stint.inside)
            if goal == (spot, visits[spot]) and (name or baton.is_past(me)):
                baton.has_arrived = True
                baton.give_way()
        return None

    monitoring.use_tool_id(tool, "forced schedule")
    monitoring.register_callback(tool, events.PY_START, begin)
    monitoring.register_callback(tool, events.INSTRUCTION, come_to)
    for event in (events.PY_RETURN, events.PY_UNWIND):
        monitoring.register_callback(tool, event, lambda code, *_: come_to(code, -1))
    monitoring.set_events(tool, events.PY_START | events.PY_UNWIND)
