//! What a run is asked to be, and what it came to.

use crate::assumption::Assumptions;
use crate::outcome::Outcome;
use crate::step::Point;
use crate::threads::ThreadId;

/// Fixes the random values that the program draws. It has no part in choosing schedules.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct ValuesSeed(pub u64);

/// The rules by which a run goes. A stored schedule counts steps, so it is replayed by the rules
/// that it was made under.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Edition {
    /// It has fewer steps, so it serves to replay and never to prove.
    First,
    /// A job draws random values from the sequence of whichever thread runs it.
    Second,
    #[default]
    Current,
}

/// Distorts every reading of the clock, to show which output depends on it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Skew {
    /// Enough to show in the fractions of a duration, and seldom to change what the program does.
    Slight,
    /// Enough to show in whole seconds.
    Steep,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Setup {
    pub edition: Edition,
    pub values: ValuesSeed,
    /// Which of the sets of values that the seed gives. The program puts the most telling first.
    pub value_set: u32,
    pub hold_up: Option<HoldUp>,
    /// The run ends as [`Limit::Steps`] after this many steps and loop turns.
    pub step_bound: u64,
    /// If false, the other threads go on after one has failed, and the run still ends as
    /// [`Ending::Failed`] with the first failure.
    pub stop_at_failure: bool,
    pub skew: Option<Skew>,
    pub manner: Manner,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Manner {
    #[default]
    Usual,
    /// Each step reports its [`crate::Effect`]. No thread is set aside for spinning, the clock stands
    /// still, and any sleep or timeout can end at once.
    Surveyed,
    /// As `Surveyed`, but a long loop that ignores its count is *open*: it stands at a
    /// [`crate::Wait::Turn`] after each turn, and the scheduler says whether it goes on. And each task
    /// of a pool has a thread to itself, which only holds unless [`Run::knows_worker`].
    Sketched,
    /// No thread is set aside for spinning, and the run ends as a hang when the cycle does.
    Cycling(Cycle),
    /// A run that comes to its bound ends as [`Ending::Lost`], if it has lost an update on this line.
    Watching(u32),
}

/// Steps that bring a run back to the state that it was in after its first `from`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cycle {
    pub from: u32,
    pub steps: u32,
}

impl Setup {
    /// With no hold-up and a true clock, until the first failure.
    pub const fn plain(values: ValuesSeed, step_bound: u64) -> Self {
        Self {
            edition: Edition::Current,
            values,
            value_set: 0,
            hold_up: None,
            step_bound,
            stop_at_failure: true,
            skew: None,
            manner: Manner::Usual,
        }
    }

    pub fn without_hold_up(&self) -> Self {
        Self {
            hold_up: None,
            ..self.clone()
        }
    }
}

/// One delay, which lasts until the `deadline`th (from 0) of the deadlines that come meanwhile.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct HoldUp {
    pub thread: ThreadId,
    pub what: Held,
    pub deadline: u32,
}

impl HoldUp {
    /// The `deadline` of one that lasts while any comes, up to this many.
    pub const LONGEST: u32 = 999;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Held {
    /// The thread does not take this step. The deadlines are counted once it alone could run.
    Step(Point),
    /// The nth (from 0) of the thread's [`Run::inner_delays`]. It reorders work inside the thread,
    /// which no step reports.
    Inner(u32),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Run {
    pub ending: Ending,
    pub outcome: Outcome,
    /// Steps and loop turns, as counted against [`Setup::step_bound`].
    pub length: u64,
    /// Some thread asked for a sleep or a timeout. Without one, a hold-up only shows on the clock.
    pub timed: bool,
    /// How many pieces of its own work each thread could have put off, as [`Held::Inner`] does.
    pub inner_delays: Vec<(ThreadId, u32)>,
    /// How many deadlines the hold-up is known to have to choose from; 0 if it was never reached.
    pub deadlines: u32,
    /// The hold-up lasted so long that a mere difference in output is no news.
    pub held_long: bool,
    /// From this reported step (from 0) on, the run only repeats what other schedules cover: a
    /// spinning thread got through on a later try, and might as well have made its first then.
    pub redundant_from: Option<usize>,
    /// The program's own account of something that its steps do not report. No proof holds then.
    pub untracked: Option<String>,
    /// Why its failure may be no fault of the program, if no other run gets past it.
    pub suspect: Option<String>,
    /// The real program could not make this run. If it goes wrong, this is a reason for doubt.
    pub supposed: Option<String>,
    pub assumes: Assumptions,
    /// What the program has to tell the reader, whatever the verdict.
    pub remarks: Vec<String>,
    pub read_clock: bool,
    /// It read the clock while no other thread could be running.
    pub times_itself: bool,
    /// It could tell the time in any other way, so what it does may depend on how long steps take.
    pub follows_clock: bool,
    /// It could tell which of a pool's workers ran a task, or how many there are.
    pub knows_worker: bool,
    /// It has used a freedom of [`Manner::Sketched`], and so may be no run of the program.
    pub is_sketch: bool,
    /// A thread spun by taking one lock and failing to get another, which can keep a rival spinning.
    pub backs_off: bool,
    /// The line of a loop with no way out, which a thread that is no daemon was still in at the end.
    pub endless_loop: Option<u32>,
    /// How much of its length came before it started a thread.
    pub prologue: u64,
    /// It started a thread or a task.
    pub concurrent: bool,
    /// The run met a rule that the first edition lacks.
    pub depends_on_edition: bool,
    /// A job drew random values, which the second edition deals differently.
    pub deals_values: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Ending {
    #[default]
    Finished,
    Failed(Fingerprint),
    Deadlock(Fingerprint),
    /// Every thread that is not blocked is spinning.
    Hang(Fingerprint),
    Limit(Limit),
    /// See [`Manner::Watching`].
    Lost(u32),
    /// The script cannot be run.
    Error {
        message: String,
        line: Option<u32>,
    },
    /// The hold-up had no such deadline to wait for, so the run is no run at all.
    Void,
    /// The scheduler asked for it.
    Stopped,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Limit {
    Steps,
    Threads,
}

/// Tells findings apart: a hash of the kind, the exception's class and the script's top frames.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Fingerprint(pub u32);
