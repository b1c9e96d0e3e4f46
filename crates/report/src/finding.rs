//! One bug: what went wrong, how it happened, and what to do.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::backtrace::{Backtrace, Frame, Value};
use crate::recording::Span;
use crate::story::{Chapters, Diff, Story};
use crate::verdict::Verdict;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Finding {
    /// `fails`, `deadlock`, `hang`, `varies` or `timing`.
    pub kind: Verdict,
    /// The bare class name of the uncaught exception.
    pub exception: Option<String>,
    /// The exception's message.
    pub message: Option<String>,
    pub pattern: Option<Pattern>,
    /// The output only differs by the order of operations that are properly synchronised.
    pub orderly: bool,
    /// The same run was made with this one overlap forbidden, and did not go wrong in this way.
    pub confirmed: bool,
    /// As the user would write it: `alice.balance`.
    pub variable: Option<String>,
    /// Two or three words to put before the summary: "Lost update", "Deadlock".
    pub title: String,
    /// What went wrong, in a sentence that starts with a capital or a name.
    pub summary: String,
    /// Further sentences: which thread was late, that every schedule fails, how tasks can race.
    pub remarks: Vec<String>,
    /// What to change, by line and variable.
    pub advice: Option<String>,
    pub gil: Gil,
    /// What `gil` means for the reader's own machine. Empty where it has no bearing.
    pub gil_note: String,
    pub schedule: String,
    /// How many steps its run has.
    pub length: u64,
    /// Switches away from a thread that could have gone on.
    pub preemptions: u32,
    /// No schedule with fewer preemptions gives this finding.
    pub minimal: bool,
    /// Alike for findings that are the same bug.
    pub fingerprint: String,
    /// The run of the search, from 1, that first showed it. `None` in a replay.
    pub found_on: Option<u64>,
    /// How many of the search's runs showed it.
    pub runs: u64,
    /// The search was exhaustive, and no run passed.
    pub every_schedule: bool,
    /// `threads`, `steps` and `conflict`: the `lines` and `columns` views.
    #[serde(flatten)]
    pub story: Story,
    /// Every step, one access each: the `schedule` view, and the most detailed level of the others.
    /// Its steps have no backtraces, and long stretches of a very long run are folded.
    pub trace: Story,
    pub chapters: Chapters,
    /// `None` if the search saw no passing run.
    pub diff: Option<Diff>,
    /// The script's lines that take part in the conflict or the wait, for gutter marks.
    pub lines: Vec<u32>,
    /// The same, in modules.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub elsewhere: Vec<ModuleLine>,
    /// Of the failing thread, or the first stuck one. Innermost first, and unfolded.
    pub backtrace: Vec<Frame>,
    /// How many outer frames `--max-frames` cut from `backtrace`.
    pub frames_omitted: u32,
    pub failure: Option<Failure>,
    /// For a deadlock or a hang, every thread that is stuck: the nodes and edges of the graph.
    pub waits: Vec<Wait>,
    /// Indexes into `waits`, each waiting for the next and the last for the first. May be empty.
    pub cycle: Vec<usize>,
    /// What this run printed, in order.
    pub output: Vec<Printed>,
    /// The files that it made or changed, as it left them.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, String>,
}

impl Finding {
    /// What `confirmed` means, for a reader.
    pub const CONFIRMED: &str =
        "With this one overlap forbidden, the same run does not go wrong in this way.";

    /// Whether the run fails or never ends, and does not only print something else.
    pub fn breaks(&self) -> bool {
        self.failure.is_some() || !self.waits.is_empty() || self.kind < Verdict::Varies
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ModuleLine {
    pub file: String,
    pub line: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Pattern {
    LostUpdate,
    CheckThenAct,
    StaleRead,
    TornRead,
    OrderViolation,
    ChangedDuringIteration,
    LockCycle,
    SelfDeadlock,
    LostWakeup,
    NeverReleased,
    NeverSignalled,
    Livelock,
}

impl Pattern {
    pub fn title(self) -> &'static str {
        match self {
            Self::LostUpdate => "Lost update",
            Self::CheckThenAct => "Check, then act",
            Self::StaleRead => "Stale read",
            Self::TornRead => "Torn read",
            Self::OrderViolation => "Wrong order",
            Self::ChangedDuringIteration => "Changed during iteration",
            Self::LockCycle => "Lock cycle",
            Self::SelfDeadlock => "Self-deadlock",
            Self::LostWakeup => "Lost wake-up",
            Self::NeverReleased => "Never released",
            Self::NeverSignalled => "Never signalled",
            Self::Livelock => "Livelock",
        }
    }
}

/// Whether it also happens when threads switch only where CPython 3.10+ with the GIL lets them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Gil {
    Possible,
    Impossible,
    #[default]
    Unknown,
}

/// The uncaught exception that ended the run.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Failure {
    pub thread: String,
    /// The script's innermost expression, if any of its frames is on the stack.
    pub span: Option<Span>,
    /// That line of the script, without its indentation.
    pub code: String,
    /// The actual values of the parts of the statement that failed.
    pub values: Vec<Value>,
    /// It was left in a future or a task that nobody read.
    pub unread: bool,
    pub exception: Exception,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Exception {
    pub class: String,
    pub message: String,
    pub backtrace: Backtrace,
    /// From `raise ... from`.
    pub cause: Option<Box<Exception>>,
    /// What was being handled when this was raised.
    pub context: Option<Box<Exception>>,
    /// The members of an exception group.
    pub members: Vec<Exception>,
}

/// A thread that cannot go on.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Wait {
    pub thread: String,
    /// What it waits for, by the user's name: `forks[2]`, `ready`, or a thread that it joins.
    pub target: String,
    /// Follows the thread's name: "waits for forks[2], held by Thread-3".
    pub text: String,
    /// It is in a loop that changes nothing, rather than blocked.
    pub spinning: bool,
    pub span: Option<Span>,
    /// That line of the script, without its indentation.
    pub code: String,
    /// The thread that holds `target`, or is joined. It may have ended.
    pub holder: Option<String>,
    /// The holder's index in [`Finding::waits`], if it is stuck too.
    pub holder_wait: Option<usize>,
    pub holds: Vec<Hold>,
    /// It only waits for a stuck thread to end, so a picture may leave it out.
    pub bystander: bool,
    pub backtrace: Backtrace,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Hold {
    pub lock: String,
    /// Where it was taken.
    pub line: u32,
    /// The module that `line` is in, unless that is the script.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Printed {
    pub thread: String,
    pub text: String,
    pub standard_error: bool,
}
