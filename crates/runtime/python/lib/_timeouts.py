"""Timeouts as CPython's library takes them."""

from _photofinish import current_edition, follow_clock, lateness, now

TYPE_CHECKING = False
if TYPE_CHECKING:
    from _photofinish import Gates

    # When a timeout ends, and whether it is too long for a hold-up to use up.
    type Deadline = tuple[float, bool]

TIMEOUT_MAX = 9223372036.0
_BRIEF = 2


def patience(timeout: float | None) -> float | None:
    """A negative timeout is none left."""
    return timeout if timeout is None or timeout > 0 else 0


def deadline_after(timeout: float | None) -> Deadline | None:
    return None if timeout is None else (now() + timeout, timeout > _BRIEF)


def time_left(deadline: Deadline | None) -> float | None:
    if deadline is None:
        return None
    end, is_long = deadline
    follow_clock()
    if is_long and lateness() and current_edition():
        end += lateness()
    return max(round(end - now(), 9), 0)


def _is_too_long(timeout: float | None) -> bool:
    return timeout is not None and timeout > TIMEOUT_MAX and current_edition()


def check_length(timeout: float | None) -> None:
    if _is_too_long(timeout):
        raise OverflowError("timestamp out of range for platform time_t")


def watch(gates: Gates, gate: int, call: str, timeout: float | None) -> bool:
    """As `Gates.watch`. CPython only finds that a timeout is too long once it has to wait."""
    if timeout is None or not _is_too_long(timeout):
        return gates.watch(gate, call, timeout)
    if not gates.watch(gate, call, 0):
        check_length(timeout)
    return True
