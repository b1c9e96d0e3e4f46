"""A pool in a sketched run, where each job has a thread to itself.

Which worker takes which job multiplies a script's states, and few scripts can tell. A job is *let
in* once fewer than `max_workers` of those before it are unfinished.

Invariant: unless the script depends on its workers, this can do all that the real pool can, and
sticks wherever that does.

With two workers and three jobs, three threads are started, and the third waits for either to end.
"""

from _collections import deque

from _photofinish import Gates, assume, depend_on_workers, holds_a_lock

from ._progress import progress_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._crew import Crew, Job

# The search of states has room for few threads.
_MOST_JOBS = 24
_LET_IN = 1


class Sketch:
    def __init__(self, crew: Crew) -> None:
        self.crew = crew
        self.gates = Gates(self, "ThreadPoolExecutor", 0, self.contents)
        # How many jobs have ended with none to let in.
        self.vacancies = 0
        self.doors: deque[Gates] = deque()

    def contents(self) -> tuple[object, ...]:
        return self.vacancies, *self.doors

    def submit(self, job: Job) -> None:
        """It begins within the step that was allowed to submit."""
        crew = self.crew
        number = len(crew.workers)
        if number >= _MOST_JOBS:
            depend_on_workers()
        if 0 < number < crew.most_workers:
            assume("idle-workers")
        door = None if number < crew.most_workers else Gates(self, "ThreadPoolExecutor", 0, tuple)
        crew.start_worker(self._work, job, number, door)
        if door is not None:
            # It has been shared while still shut, so it has one name in every schedule.
            self.gates.step()
            self.doors.append(door)
            self._let_in()

    def _let_in(self) -> None:
        if self.doors and self.vacancies:
            self.vacancies -= 1
            self.doors.popleft().set(_LET_IN)

    def _work(self, job: Job, number: int, door: Gates | None) -> None:
        pool, future = self.crew.gates, progress_of(job.future).gates
        if door is not None:
            door.watch(_LET_IN, "get")
        future.step()
        pool.role("take", future)
        pool.deal(number)
        job.run(pool)
        # The worker's next job would hold it too.
        if holds_a_lock():
            depend_on_workers()
        self.gates.step()
        pool.role("idle")
        self.vacancies += 1
        self._let_in()
