//! The state of one run: its threads, its gates and its clock. Nothing here calls Python.

mod choosing;
mod endings;
mod gates;
mod gil;
mod loops;
mod output;
mod stalls;
mod threads;

use photofinish_program::{
    self as program, Access, AccessKind, Ending, Gate, ObjectId, Part, Point, Threads,
};
use photofinish_program::{Fingerprint, Setup, SharedScheduler};
use rustpython_vm::PyObjectRef;

pub use choosing::Next;
pub use gates::{FREE, GateIndex, GateSlot, NOT_RUNNING, STARTED};
pub use loops::{Pace, Snapshot};
pub use threads::{MAIN, Thread, Wait};

/// Nanoseconds on the virtual clock.
pub type Time = u64;

pub const SECOND: Time = 1_000_000_000;
/// The furthest deadline that a hold-up waits for.
pub const HOLD_UP_REACH: Time = 2 * SECOND;
/// Threads and tasks started in one run.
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

lend!(pub fn with -> RunState = RUN.progress);

#[derive(Default)]
pub struct RunState {
    /// Tells this run's gates from those that library objects remember from an earlier one.
    epoch: u32,
    pub setup: Option<Setup>,
    scheduler: Option<SharedScheduler>,
    pub paths: Threads,
    pub threads: Vec<Thread>,
    pub current: usize,
    /// Threads and tasks.
    actors: usize,
    ready: Vec<program::ThreadId>,
    gates: Vec<gates::GateState>,
    pub step: OpenStep,
    /// How many steps the scheduler has allowed.
    pub steps: u32,
    length: u64,
    /// Operations since the scheduler was last asked whether to go on.
    pulse: u32,
    pub clock: Time,
    world: loops::World,
    /// From this step, a spinning thread is trying again.
    retry_from: Option<usize>,
    redundant_from: Option<usize>,
    pub hold: Option<stalls::Hold>,
    /// Set once the run is over. From then on every hook raises.
    pub ending: Option<Ending>,
    pub failure: Option<Fingerprint>,
    lines: Vec<String>,
    pub facts: Facts,
    pub undo: Vec<PyObjectRef>,
    /// As the script has set it.
    pub recursion_limit: Option<usize>,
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
    /// The thread that could have gone on instead, until the story has been told.
    pub preempted: Option<usize>,
}

#[derive(Default)]
pub struct Facts {
    pub timed: bool,
    pub deadlines: u32,
    pub untracked: Option<String>,
    pub drew_random: bool,
    pub read_clock: bool,
}

impl RunState {
    /// A run with its main thread alone. Between runs there is one with no scheduler.
    pub fn new(epoch: u32, plan: Option<(Setup, SharedScheduler)>, paths: Threads) -> Self {
        let (setup, scheduler) = plan.unzip();
        Self {
            epoch,
            setup,
            scheduler,
            paths,
            threads: vec![Thread::main()],
            actors: 1,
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

    #[inline]
    pub fn touch(&mut self, object: ObjectId, part: Part, write: bool) {
        if self.step.chosen {
            self.step.accesses.push(Access {
                object,
                part,
                kind: AccessKind::write_if(write),
                open_gates: 0,
            });
        }
    }

    /// Forbids `safe`. `clause` follows "the script".
    pub fn untracked(&mut self, clause: &str) {
        self.facts
            .untracked
            .get_or_insert_with(|| clause.to_owned());
    }

    /// As `untracked`, for what does no harm before the first thread is started.
    pub fn untracked_if_concurrent(&mut self, clause: &str) {
        if self.concurrent() {
            self.untracked(clause);
        }
    }

    pub fn summary(&mut self) -> program::Run {
        self.lines.sort_unstable();
        let timers = self.threads.iter().filter(|thread| thread.timers > 0);
        program::Run {
            ending: self.ending.clone().unwrap_or(Ending::Stopped),
            outcome: self.lines.join("\n"),
            length: self.length,
            timed: self.facts.timed,
            inner_delays: timers.map(|thread| (thread.id, thread.timers)).collect(),
            deadlines: self.facts.deadlines,
            redundant_from: self.redundant_from.or(self.retry_from),
            untracked: self.facts.untracked.take(),
            drew_random: self.facts.drew_random,
            read_clock: self.facts.read_clock,
        }
    }
}

pub fn nanoseconds(seconds: f64) -> Time {
    (seconds * SECOND as f64).round() as Time
}

pub fn seconds(time: Time) -> f64 {
    time as f64 / SECOND as f64
}
