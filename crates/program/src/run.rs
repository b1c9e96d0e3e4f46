//! What a run is asked to be, and what it came to.

use crate::step::Point;
use crate::threads::ThreadId;

/// Fixes the random values that the program draws. It has no part in choosing schedules.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct ValuesSeed(pub u64);

#[derive(Debug, Clone, PartialEq)]
pub struct Setup {
    pub values: ValuesSeed,
    pub hold_up: Option<HoldUp>,
    /// The run ends as [`Limit::Steps`] after this many steps and loop turns.
    pub step_bound: u64,
    /// If false, the other threads go on after one has failed, and the run still ends as
    /// [`Ending::Failed`] with the first failure.
    pub stop_at_failure: bool,
    /// Distorts every reading of the clock, to show which output depends on it.
    pub skew_clock: bool,
}

impl Setup {
    /// With no hold-up and a true clock, until the first failure.
    pub const fn plain(values: ValuesSeed, step_bound: u64) -> Self {
        Self {
            values,
            hold_up: None,
            step_bound,
            stop_at_failure: true,
            skew_clock: false,
        }
    }

    pub fn without_hold_up(&self) -> Self {
        Self {
            hold_up: None,
            ..self.clone()
        }
    }
}

/// One delay, which lasts until the `deadline`th (from 0) of the deadlines at most 2 s away.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct HoldUp {
    pub thread: ThreadId,
    pub what: Held,
    pub deadline: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Held {
    /// The thread does not take this step. The deadlines are counted once it alone could run.
    Step(Point),
    /// The nth (from 0) of the thread's [`Run::inner_delays`]. It reorders work inside the thread,
    /// which no step reports.
    Inner(u32),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Run {
    pub ending: Ending,
    /// The lines on standard output, sorted and joined by newlines.
    pub outcome: String,
    /// Steps and loop turns, as counted against [`Setup::step_bound`].
    pub length: u64,
    /// Some thread asked for a sleep or a timeout. Without one, no hold-up is possible.
    pub timed: bool,
    /// How many pieces of its own work each thread could have put off, as [`Held::Inner`] does.
    pub inner_delays: Vec<(ThreadId, u32)>,
    /// How many deadlines the hold-up could choose from; 0 if it was never reached.
    pub deadlines: u32,
    /// From this reported step (from 0) on, the run only repeats what other schedules cover: a
    /// spinning thread got through on a later try, and might as well have made its first then.
    pub redundant_from: Option<usize>,
    /// The program's own account of something that its steps do not report. No proof holds then.
    pub untracked: Option<String>,
    pub drew_random: bool,
    pub read_clock: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Ending {
    Finished,
    Failed(Fingerprint),
    Deadlock(Fingerprint),
    /// Every thread that is not blocked is spinning.
    Hang(Fingerprint),
    Limit(Limit),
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
