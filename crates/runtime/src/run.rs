//! The state of one run: its threads, its gates and its clock. Nothing here calls Python.

mod bookmark;
mod choosing;
mod cycles;
mod endings;
mod files;
mod gates;
mod gil;
mod gist;
mod holds;
mod loops;
mod output;
mod stalls;
mod threads;
mod trail;

use photofinish_program::{
    self as program, Access, AccessKind, Assumption, Assumptions, Edition, Ending, Gate, Manner,
    ObjectId, Part, Point, Role, Threads,
};
use photofinish_program::{Fingerprint, Setup, SharedScheduler};
use photofinish_report::lines::Said;
use photofinish_report::world::Comparison;
use rustc_hash::FxHashSet;
use rustpython_vm::PyObjectRef;

pub use bookmark::Bookmark;
pub use choosing::Next;
pub use gates::{FREE, GateIndex, GateSlot, NOT_RUNNING, STARTED};
pub use gist::Voice;
pub use loops::{Pace, Snapshot};
pub use threads::{MAIN, Thread, Wait};
pub use trail::Trail;

/// Nanoseconds on the virtual clock.
pub type Time = u64;

pub const SECOND: Time = 1_000_000_000;
/// A longer hold-up makes no timeout fire that is longer too, and is no news if it only shows in output.
pub const BRIEF: Time = 2 * SECOND;
/// Threads started in one run, and tasks that have yet to finish.
const THREAD_LIMIT: usize = 1_000;

/// Each step of a daemon reads this, and the script's end writes it.
pub const END: ObjectId = ObjectId::Made {
    thread: u32::MAX,
    serial: 0,
};
/// Which threads are alive.
pub const REGISTRY: ObjectId = ObjectId::Made {
    thread: u32::MAX,
    serial: 1,
};
/// The unfinished lines of standard output and standard error.
pub const STREAMS: [ObjectId; 2] = [
    ObjectId::Made {
        thread: u32::MAX,
        serial: 2,
    },
    ObjectId::Made {
        thread: u32::MAX,
        serial: 3,
    },
];

lend!(pub fn with -> RunState = RUN.progress);

#[derive(Default)]
pub struct RunState {
    /// Tells this run's gates from those that library objects remember from an earlier one.
    epoch: u32,
    pub setup: Option<Setup>,
    pub manner: Manner,
    pub scheduler: Option<SharedScheduler>,
    pub paths: Threads,
    pub threads: Vec<Thread>,
    pub current: usize,
    /// Threads and tasks.
    actors: usize,
    pub finished_tasks: usize,
    ready: Vec<program::ThreadId>,
    gates: Vec<gates::GateState>,
    pub step: OpenStep,
    /// How many steps the scheduler has allowed.
    pub steps: u32,
    length: u64,
    /// Operations since the scheduler was last asked whether to go on.
    pulse: u32,
    /// How many more operations a `__str__` may make for a recording.
    pub fuel: Option<u32>,
    /// The lists that are in the middle of a change.
    pub midway: Vec<ObjectId>,
    pub clock: Time,
    world: loops::World,
    /// From this step, a spinning thread is trying again.
    retry_from: Option<usize>,
    redundant_from: Option<usize>,
    pub hold: Option<holds::Hold>,
    /// Set once the run is over. From then on every hook raises.
    pub ending: Option<Ending>,
    pub failure: Option<Fingerprint>,
    streams: [output::Stream; 2],
    comparison: Comparison,
    files: files::Files,
    /// How many threads the main thread has joined.
    joined: usize,
    /// How long the hold-up has lasted.
    pub lateness: Time,
    pub facts: Facts,
    pub trail: Trail,
    /// `None` unless the script may replace built-ins.
    pub patches: Option<crate::hooks::patching::Patches>,
    pub undo: Vec<PyObjectRef>,
    /// As the script has set it.
    pub recursion_limit: Option<usize>,
    /// The one that the run is to resume from, or that its trial has left.
    pub bookmark: Option<Bookmark>,
}

/// The step being taken.
#[derive(Default)]
pub struct OpenStep {
    /// False until a second thread exists.
    chosen: bool,
    point: Point,
    accesses: Vec<Access>,
    needs: Option<Gate>,
    pub follows_values: bool,
    pub coarse: bool,
    pub timed: bool,
    pub role: Role,
    /// How many accesses it had made when the call that gave it its role returned.
    pub role_covers: Option<usize>,
    /// It synchronises with nothing, so an access that cannot have a step of its own may join it.
    pub joinable: bool,
    /// CPython would have had it wait.
    pub is_void: bool,
    /// The first so many of `accesses`, for looking up in a long step.
    indexed: usize,
    index: FxHashSet<(ObjectId, Option<Part>)>,
    /// The thread that could have gone on instead, until the story has been told.
    pub preempted: Option<usize>,
}

#[derive(Clone, Default)]
pub struct Facts {
    pub timed: bool,
    pub deadlines: u32,
    pub untracked: Option<String>,
    pub suspect: Option<String>,
    pub supposed: Option<String>,
    pub assumes: Assumptions,
    pub remarks: Vec<String>,
    pub shows_address: bool,
    /// A trial left nothing in the runtime's own state.
    pub is_vouched_for: bool,
    pub read_clock: bool,
    /// The last thread in which the script read the clock, and not only the library for its logs.
    pub clock_reader: Option<usize>,
    pub times_itself: bool,
    pub follows_clock: bool,
    pub knows_worker: bool,
    pub is_sketch: bool,
    backs_off: bool,
    endless_loop: Option<u32>,
    prologue: u64,
    pub read_ident: bool,
    pub saw_modules: bool,
    pub imported_beside_threads: bool,
    depends_on_edition: bool,
    deals_values: bool,
}

impl RunState {
    /// A run with its main thread alone. Between runs there is one with no scheduler.
    pub fn new(epoch: u32, plan: Option<(Setup, SharedScheduler)>, paths: Threads) -> Self {
        let (setup, scheduler) = plan.unzip();
        Self {
            epoch,
            manner: setup.as_ref().map_or(Manner::Usual, |setup| setup.manner),
            setup,
            scheduler,
            paths,
            threads: vec![Thread::main()],
            actors: 1,
            comparison: crate::sources::world().output,
            ..Self::default()
        }
    }

    #[inline]
    pub fn thread(&mut self) -> &mut Thread {
        &mut self.threads[self.current]
    }

    /// Whether a second thread has been started.
    #[inline]
    pub fn concurrent(&self) -> bool {
        self.threads.len() > 1
    }

    /// Whether every other thread is known to have ended, in a way that no schedule changes.
    #[inline]
    pub fn alone(&self) -> bool {
        self.current == MAIN && self.joined + 1 == self.threads.len()
    }

    #[inline]
    pub fn is_surveyed(&self) -> bool {
        matches!(self.manner, Manner::Surveyed | Manner::Sketched)
    }

    pub fn is_sketched(&self) -> bool {
        self.manner == Manner::Sketched
    }

    /// Whether a thread that spins is set aside, and one that is busy lets time pass.
    #[inline]
    pub fn paces_loops(&self) -> bool {
        matches!(self.manner, Manner::Usual | Manner::Watching(_))
    }

    /// The running thread has asked which it is.
    pub fn identify_thread(&mut self) {
        self.facts.knows_worker |= self.threads[self.current].is_in_task;
    }

    /// Ask only where the editions differ, as it decides the format of the run's schedule.
    pub fn is_current_edition(&mut self) -> bool {
        self.facts.depends_on_edition = true;
        (self.setup.as_ref()).is_none_or(|setup| setup.edition != Edition::First)
    }

    /// As [`Self::is_current_edition`], for whether a job has random values of its own.
    pub fn deals_values(&mut self) -> bool {
        (self.facts.depends_on_edition, self.facts.deals_values) = (true, true);
        (self.setup.as_ref()).is_none_or(|setup| setup.edition == Edition::Current)
    }

    /// Whether the current step has touched this part of an object, or with `None` any part.
    pub fn has_touched(&mut self, object: ObjectId, part: Option<Part>) -> bool {
        let step = &mut self.step;
        if step.accesses.len() <= 16 {
            let covers = |seen: Part| seen == Part::Whole || part.is_none_or(|part| part == seen);
            return (step.accesses.iter()).any(|seen| seen.object == object && covers(seen.part));
        }
        if step.indexed == 0 {
            step.index.clear();
        }
        for seen in &step.accesses[step.indexed..] {
            step.index
                .extend([(seen.object, None), (seen.object, Some(seen.part))]);
        }
        step.indexed = step.accesses.len();
        [part, Some(Part::Whole)]
            .iter()
            .any(|&part| step.index.contains(&(object, part)))
    }

    #[inline]
    pub fn touch(&mut self, object: ObjectId, part: Part, write: bool) {
        self.touch_as(object, part, AccessKind::write_if(write));
    }

    #[inline]
    pub fn touch_as(&mut self, object: ObjectId, part: Part, kind: AccessKind) {
        if self.step.chosen {
            self.step.accesses.push(Access {
                object,
                part,
                kind,
                open_gates: 0,
            });
        }
    }

    /// Forbids `safe`. `clause` follows "the script".
    pub fn untracked(&mut self, clause: &str) {
        let line = self.thread().position.line;
        self.facts.untracked.get_or_insert_with(|| match line {
            0 => clause.to_owned(),
            line => format!("{clause} (line {})", Said(line)),
        });
    }

    /// As `untracked`, for what does no harm while no other thread may be running.
    pub fn untracked_if_concurrent(&mut self, clause: &str) {
        if !self.alone() {
            self.untracked(clause);
        }
    }

    pub fn summary(&mut self) -> program::Run {
        self.account_for_missing_files();
        let outcome = self.outcome(self.files_left());
        if self.facts.saw_modules && self.facts.imported_beside_threads {
            let clause = "looks at sys.modules, and imports while threads are running";
            self.facts.untracked.get_or_insert_with(|| clause.into());
        }
        // The main thread's is never used again.
        if self.facts.read_ident && self.threads.len() > 2 {
            self.facts.assumes.add(Assumption::Idents);
        }
        let timers = self.threads.iter().filter(|thread| thread.timers > 0);
        program::Run {
            ending: self.ending.clone().unwrap_or(Ending::Stopped),
            outcome,
            length: self.length,
            timed: self.facts.timed,
            inner_delays: timers
                .clone()
                .map(|thread| (thread.id, thread.timers))
                .collect(),
            deadlines: self.facts.deadlines,
            redundant_from: self.redundant_from.or(self.retry_from),
            untracked: self.facts.untracked.take(),
            held_long: self.lateness > BRIEF,
            supposed: self.facts.supposed.take(),
            suspect: self.facts.suspect.take(),
            assumes: self.facts.assumes,
            remarks: std::mem::take(&mut self.facts.remarks),
            concurrent: self.actors > 1,
            depends_on_edition: self.facts.depends_on_edition,
            deals_values: self.facts.deals_values,
            read_clock: self.facts.read_clock,
            times_itself: self.facts.times_itself,
            follows_clock: self.facts.follows_clock
                || self.actors > self.threads.len()
                || timers.count() > 0,
            knows_worker: self.facts.knows_worker,
            is_sketch: self.facts.is_sketch,
            backs_off: self.facts.backs_off,
            endless_loop: self.facts.endless_loop,
            prologue: self.facts.prologue,
        }
    }
}

pub fn nanoseconds(seconds: f64) -> Time {
    (seconds * SECOND as f64).round() as Time
}

pub fn seconds(time: Time) -> f64 {
    time as f64 / SECOND as f64
}
