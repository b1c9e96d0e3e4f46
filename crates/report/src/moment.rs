//! A run that is paused between two steps, as the page shows it. This is not stored data.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::recording::Span;
use crate::{Access, Backtrace, Report};

/// A longer run cannot be stepped through, as every move replays it from its start.
pub const MOST_STEPS: usize = 10_000;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Moment {
    /// The thread chosen for each step so far, as an index into `threads`.
    pub choices: Vec<u32>,
    /// Threads and tasks, in the order they were started.
    pub threads: Vec<Runner>,
    /// What the latest move did.
    pub latest: Vec<Access>,
    /// What a hold-up has done so far, as a sentence.
    pub hold_up: Option<String>,
    pub variables: Vec<Shared>,
    pub output: Vec<String>,
    /// What each file that the run has made or changed holds now.
    pub files: BTreeMap<String, String>,
    /// If the run is over: the report on it alone.
    pub report: Option<Report>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Runner {
    pub name: String,
    pub is_task: bool,
    pub status: Status,
    /// "waits for lock, held by Thread-1"
    pub state: String,
    /// What it is about to do, if that is in the script.
    pub span: Option<Span>,
    pub code: String,
    pub holds: Vec<String>,
    pub backtrace: Backtrace,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Status {
    /// It can be chosen for the next step.
    Ready,
    #[default]
    Waiting,
    Done,
}

/// A variable that a thread has touched, with the value last seen in it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Shared {
    pub name: String,
    pub value: String,
    /// The latest move wrote it.
    pub changed: bool,
}
