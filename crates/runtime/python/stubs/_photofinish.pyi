"""The scheduler, as the runtime's own Python sees it.

That Python is not instrumented, so all that it does between two calls that take a step is atomic.
Any call that takes a step may raise an exception that ends the run, which must be let through.
"""

from collections.abc import Callable
from types import TracebackType
from typing import Literal, NoReturn, final

type Op = Literal[
    "read", "write", "acquire", "release", "give-up", "wait", "wake", "signal", "take", "sleep"
]
type Assumption = Literal[
    "random-values", "long-timeouts", "set-order", "idle-workers", "idents", "imports", "replies"
]

type Role = Literal["enter", "leave", "submit", "take", "idle", "close"]
# All that can change and is only read in steps on some gates. None if it cannot be listed.
type Contents = tuple[object, ...] | None

@final
class Gates:
    """The part of a synchronisation object that the scheduler knows: eight conditions, as bits."""

    open: int
    def __init__(
        self, owner: object, kind: str, open: int = 0, contents: Callable[[], Contents] = ..., /
    ) -> None:
        """Stories name it after `owner`, and call it a `kind`, such as "Queue".

        With no `contents`, a script that uses it cannot be proved by its states.
        """
    def look(self) -> None:
        """Take a step that only reads the object."""
    def step(self) -> None:
        """Take a step that may change the object."""
    def take(self, gate: int, call: str, timeout: float | None = None, /) -> bool:
        """Take a step that may change the object, once `gate` is open. False if time ran out."""
    def watch(self, gate: int, call: str, timeout: float | None = None, /) -> bool:
        """As `take`, for a step that only reads the object."""
    def set(self, open: int, /) -> None:
        """Change the object, within the current step. A loop turn that does so is no spin."""
    def set_quietly(self, open: int, /) -> None:
        """As `set`, for what a turn undoes again, such as enrolling in a wait that times out."""
    def role(self, name: Role, task: Gates = ..., /) -> None:
        """Say what the current step, which is on these gates, is for. A task is its future's."""
    def make_dealer(self) -> None:
        """Say that these new gates are those of a queue or a pool."""
    def deal(self, number: int = ..., /) -> None:
        """The thread has taken an item, by default the next. Its random values now go with that."""
    def borrow(self) -> None:
        """Have these new gates count as the same ones each time that this thread borrows some."""
    def give_back(self) -> None:
        """Nothing will use them again."""
    def cover(self, inside: object, /) -> None:
        """Count the script's reads of a container as reads of this. Its writes forbid `safe`."""
    def note(self, op: Op, call: str, value: object = ..., result: object = ..., /) -> None:
        """Say what the current step did, for the story. Free unless the run is being recorded."""

class Lock:
    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool: ...
    def release(self) -> None: ...
    def locked(self) -> bool: ...
    def __enter__(self) -> bool: ...
    def __exit__(self, *exception: object) -> None: ...
    def _is_owned(self) -> bool:
        """For a condition; takes no step. A plain lock is owned if anyone holds it."""
    def _release_save(self) -> object:
        """Release it wholly, within the current step."""
    def _acquire_restore(self, saved: object, /) -> None: ...
    def _belong_to(self, owner: object, /) -> None:
        """Have stories name it after `owner`."""

class RLock(Lock):
    def _recursion_count(self) -> int: ...

@final
class Handle:
    """A thread that may have been started."""

    ident: int | None
    def __init__(self, owner: object, /) -> None: ...
    def start(self, body: Callable[[], object], daemon: bool, /) -> bool:
        """Take a step that starts it; False if it was started before. `body` must not raise."""
    def start_now(self, body: Callable[[], object], daemon: bool, /) -> None:
        """Start it within the current step."""
    def join(self, timeout: float | None = None, /) -> bool | None:
        """Whether it has ended; None if it was never started."""
    def is_alive(self) -> bool: ...
    def is_started(self) -> bool: ...

def become_main(handle: Handle, /) -> None:
    """Make `handle` stand for the main thread of this run."""

def current() -> object:
    """The owner of the running thread's handle. Takes no step."""

def get_ident() -> int: ...
def living() -> list[object]:
    """Take a step that lists the owners of the threads that are alive."""

def finish_main() -> None:
    """Mark the main thread as ended, and wait for every thread that is not a daemon."""

def fail(error: BaseException, unread: bool = False, thread: int | None = None, /) -> None:
    """Report an uncaught exception, raised by `thread` (from `actor`) or else the running one."""

def unsupported(message: str, /) -> NoReturn:
    """End the run with the verdict `error`, on the script's current line. Cannot be caught."""

def untracked(clause: str, /) -> None:
    """Forbid `safe`, because the script `clause`, as in "changes the inside of a queue"."""

def untracked_if_concurrent(clause: str, /) -> None:
    """As `untracked`, for what does no harm before the first thread is started."""

def share_recursion_limit() -> None:
    """Give the running thread's limit to the threads that begin from now on."""

def sleep(seconds: float, /) -> None: ...
def clock() -> float:
    """Take a step that reads the seconds since the run began, for the script to see."""

def now() -> float:
    """The same, for working out a deadline: no step, and never distorted."""

def late_timer(deadlines: list[float], /) -> int | None:
    """Say that an event loop could be late here, while timers at `deadlines` (sorted) are pending.

    If this is the run's hold-up, the result is the index of the one that it must wait for.
    """

def actor() -> int:
    """The number that stories know the running thread or task by."""

def new_task(task: object, coroutine: object, /) -> int:
    """Have stories show a task as a thread. It counts towards the limit on threads."""

def enter_task(task: int, /) -> None: ...
def task_cancelled() -> None: ...
def leave_task(done: bool, awaits: object = None, kind: str = "", call: str = "", /) -> None:
    """`awaits` is the lock, queue, event, future or task that it waits for; None for a sleep."""

def note(op: Op, owner: object, kind: str, call: str, value: object = ..., /) -> None:
    """As `Gates.note`, for an object with no gates, such as an asyncio lock."""

def read(*objects: object) -> None:
    """Take a step that reads these containers and all that they hold."""

def write(target: object, call: str, item: object = None, /) -> None:
    """Take a step that changes the whole of a container, and reads all that `item` holds."""

def changed() -> None:
    """Say that the thread changed something of its own, so this loop turn is no spin."""

def value_set() -> int:
    """Which set of random values the run has, from 0."""

def assume(name: Assumption, /) -> None:
    """Have the report say that a proof rests on this."""

def suspect(message: str, /) -> None:
    """If the run fails, and no other gets past that, the verdict is `error` with this message."""

def collect_cycles() -> int:
    """Run the callbacks and finalisers of what only cycles keep alive, and count that."""

def came_from_raise(error: BaseException, /) -> bool:
    """Whether its innermost frame was at a `raise` or an `assert`."""

def suppose(clause: str, /) -> None:
    """CPython could not make this run. If it goes wrong, forbid `safe` as the script `clause`."""

def watches_deaths() -> bool:
    """Whether the script has a finaliser or a weak reference."""

def current_edition() -> bool:
    """False in the replay of a `pf1` schedule, whose steps must be counted as they were.

    Ask only where the editions differ, as it gives the run's schedule the later format.
    """

def dismiss() -> NoReturn:
    """End the run as no run at all."""

def lateness() -> float:
    """The seconds that the run's hold-up has lasted."""

def thread_seed() -> int:
    """64 bits that depend only on the seed, the set of values and the running thread's path."""

def thread_state() -> dict[object, object]:
    """A dict that belongs to the running thread, for this run."""

def after_run(undo: Callable[[], object], /) -> None:
    """Call `undo` once, when this run is over. Ignored during an import."""

def importing() -> bool:
    """Whether a module is being imported. What happens then takes no steps and is never undone."""

@final
class atomic:  # noqa: N801
    """Inside this block, instrumented code (a subclass's `_put`, a `__lt__`) joins the step."""

    def __enter__(self) -> None: ...
    def __exit__(
        self, kind: type[BaseException] | None, error: object, trace: TracebackType | None
    ) -> None: ...

def unobserved[**P, R](function: Callable[P, R], /, *args: P.args, **kwargs: P.kwargs) -> R:
    """Call it as during an import: for filling a cache that outlives the run."""

def unobserving[**P, R](function: Callable[P, R], /) -> Callable[P, R]:
    """The same function, always called so."""

@final
class Stream:
    """`sys.stdout` or `sys.stderr`."""

    def write(self, text: str, /) -> int: ...
    def flush(self) -> None: ...

stdout: Stream
stderr: Stream

def source(path: str) -> str | None:
    """The text of the script or of one of its own modules, by its code's file name."""

def given_input() -> str | None: ...
def is_harness() -> bool: ...
def given_arguments() -> list[str]: ...
def given_replies() -> str:
    """A JSON list."""

def given_files() -> list[str]: ...
def given_file(name: str) -> bytes: ...
def remark(sentence: str) -> None:
    """Add a note to the report, whatever its verdict."""

def drew[T: (int, float)](value: T) -> T:
    """Note a value that came by chance, so that an export can give it again."""

def returned(function: str) -> None:
    """Tell an export that this function of CPython's library would now be returning."""

def look(container: object, item: object) -> None:
    """As `read`, but without the items of a list."""

def compares(first: object, second: object) -> None:
    """Say that the step under way reads all through these two."""

def steps_taken() -> int:
    """A count that grows with each step of the running thread."""

def follow_clock() -> None:
    """What the script does next depends on how much time has passed."""

def just_made[T](made: T, /) -> T:
    """Tell a survey that this is the running thread's own. A generator's birth has no hook."""

def sketches() -> bool:
    """Whether this run may do more than the script could. The caller then goes on to do so."""

def depend_on_workers() -> None:
    """The script could tell which of a pool's workers ran a task, or how many there are."""

def holds_a_lock() -> bool: ...
def is_surveyed() -> bool:
    """Whether this run is one of those that describe the script's states."""
