//! What there is to go on.

use photofinish_report::recording::Recording;
use photofinish_report::source::Source;
use photofinish_report::{Gil, Verdict};
use serde::{Deserialize, Serialize};

/// A run that shows a bug, and what the search knows about it.
#[derive(Debug, Clone, Copy)]
pub struct Input<'a> {
    /// The script as it was run, after tidying.
    pub source: &'a Source,
    pub recording: &'a Recording,
    /// `fails`, `deadlock`, `hang`, `varies` or `timing`.
    pub kind: Verdict,
    /// The closest run that passes. For `varies`, one with the serial run's outcome; for `timing`,
    /// one with no hold-up.
    pub passing: Option<Passing<'a>>,
    pub facts: &'a Facts,
    /// The most frames to keep of any backtrace.
    pub max_frames: Option<usize>,
}

#[derive(Debug, Clone, Copy)]
pub struct Passing<'a> {
    pub recording: &'a Recording,
    pub schedule: &'a str,
}

/// What only the search can know. Fields that a finding also has mean the same.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Facts {
    pub schedule: String,
    pub preemptions: u32,
    pub minimal: bool,
    pub gil: Gil,
    pub fingerprint: String,
    pub found_on: Option<u64>,
    pub runs: u64,
    pub every_schedule: bool,
    /// A hang that is only suspected: the run passed its step bound, which other runs keep within.
    pub suspected: bool,
    /// The run was cut short once it had lost an update on this line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lost_on: Option<u32>,
    /// The run ends in the state that it was in after this many steps.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cycle_from: Option<u32>,
    /// In the order they were made.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub experiments: Vec<(Overlap, Effect)>,
    /// How many distinct outcomes the search saw, this run's included.
    pub outcomes: usize,
}

impl Facts {
    pub fn effect_of(&self, overlap: Overlap) -> Option<Effect> {
        let made = self.experiments.iter().find(|(tried, _)| *tried == overlap);
        made.map(|&(_, effect)| effect)
    }
}

/// Two events of one thread, which an experiment keeps together.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Overlap {
    pub first: usize,
    pub last: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Effect {
    Cures,
    /// The run goes wrong just as before.
    None,
    /// The run cannot be made, as when the thread sleeps in the middle, or has the same race again.
    Unknown,
}
