//! A run as it is told: the steps that matter, and the ways to lay them out.

use serde::{Deserialize, Serialize};

use crate::backtrace::Backtrace;
use crate::recording::Span;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Story {
    /// The threads and tasks that have a step, in order of their first: one column each.
    pub threads: Vec<Column>,
    pub steps: Vec<Step>,
    pub conflict: Option<Conflict>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Column {
    /// Unique within a finding: `Thread-1 (work)`.
    pub name: String,
    /// As sentences have it, also unique: `Thread-1`.
    pub short_name: String,
    pub is_task: bool,
    /// Where it was started; empty for the main thread.
    pub started: Backtrace,
}

/// What one thread did on one line, or a fold that stands for many such steps.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Step {
    /// From 1, in order. Notes and conflicts refer to steps by it.
    pub number: u32,
    /// Empty for a fold of several threads' steps, which has a neighbour's column.
    pub thread: String,
    /// An index into [`Story::threads`].
    pub column: usize,
    /// 0 if the step has no place in the script.
    pub line: u32,
    /// The module that `line` is in, unless that is the script.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// `op`, `target`, `value` and `span` are those of the access that matters most.
    pub op: Op,
    pub target: Option<String>,
    pub value: Option<String>,
    pub span: Span,
    /// The statement, on one line and without its comments. For a fold: "99,998 more turns".
    pub code: String,
    /// In order. Empty for a fold.
    pub accesses: Vec<Access>,
    /// It is one of the steps that make up the bug.
    pub marked: bool,
    /// Why it matters: "overwrites step 3".
    pub note: Option<String>,
    /// Why another thread goes next: "paused before line 13", "waits for lock".
    pub switch: Option<Switch>,
    /// Seconds on the virtual clock.
    pub time: f64,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub backtrace: Backtrace,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Access {
    pub op: Op,
    pub target: Option<String>,
    pub value: Option<String>,
    /// The exact expression.
    pub span: Span,
    /// Ready to show, with a letter or word for the operation: `R counter = 0`, `takes lock`.
    pub text: String,
    /// It is one half of the conflicting pair.
    pub marked: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Op {
    #[default]
    Read,
    Write,
    Iterate,
    Acquire,
    Release,
    GiveUp,
    Wait,
    Wake,
    Signal,
    Take,
    Start,
    Join,
    Begin,
    End,
    Sleep,
    Suspend,
    Print,
    /// The thread waits here for ever.
    Block,
    /// The thread raises the uncaught exception here.
    Raise,
    /// The thread had yet to run this line when the run went wrong.
    Pending,
    /// Stands for steps that are left out.
    Fold,
}

/// Chooses a colour: blue, red, amber, or none.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Read,
    Write,
    Sync,
    Plain,
}

impl Op {
    pub fn tone(self) -> Tone {
        match self {
            Self::Read | Self::Iterate => Tone::Read,
            Self::Write | Self::Raise => Tone::Write,
            Self::Print | Self::Fold | Self::Pending | Self::Begin | Self::End => Tone::Plain,
            _ => Tone::Sync,
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Switch {
    pub text: String,
    /// The thread could have gone on.
    pub preempted: bool,
    /// What it was about to do.
    pub next: Option<Span>,
}

/// The pair of steps to join with an arrow.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Conflict {
    /// The earlier step's number.
    pub from: u32,
    pub to: u32,
    /// "step 4 overwrites what step 3 wrote to counter"
    pub text: String,
}

/// Each thread's steps together, then the order in which they ran.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Chapters {
    /// Grouped by thread, and lettered in that order.
    pub chapters: Vec<Chapter>,
    /// The letters in the order they ran: A, C, B, D.
    pub order: Vec<String>,
    /// The conflict, in terms of letters.
    pub conflict: Option<String>,
}

/// Steps that one thread took with no switch between them.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Chapter {
    pub letter: String,
    pub thread: String,
    /// The numbers of its steps in the finding's story.
    pub steps: Vec<u32>,
}

/// The closest passing run beside the failing one.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Diff {
    /// Where the runs part, in a sentence.
    pub summary: String,
    /// The passing run's schedule.
    pub schedule: String,
    /// Both runs are in their own order, from the top.
    pub rows: Vec<DiffRow>,
    /// How each run ended: "passes", "prints 4", "AssertionError".
    pub passing_end: String,
    pub failing_end: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct DiffRow {
    pub passing: Option<DiffCell>,
    pub failing: Option<DiffCell>,
    /// The runs part here.
    pub decisive: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct DiffCell {
    /// The thread's short name.
    pub thread: String,
    pub line: u32,
    /// The module that `line` is in, unless that is the script.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    pub span: Span,
    pub op: Op,
    /// As [`Access::text`].
    pub text: String,
    /// The other run has this step with another value, or not at all.
    pub differs: bool,
}
