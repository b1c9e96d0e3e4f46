//! Turns a recorded run into a finding that a student can read, and lays findings out as text.
//! Nothing here runs Python.

use photofinish_report::recording::Recording;
use photofinish_report::{Finding, Gil, Guard, Report, Story, Verdict};

/// A run that shows a bug, and what the search knows about it.
#[derive(Debug, Clone, Copy)]
pub struct Input<'a> {
    /// The script as it was run, after tidying.
    pub source: &'a str,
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

/// What only the search can know. Fields that [`Finding`] also has mean the same.
#[derive(Debug, Clone, Default)]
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
    /// How many distinct outcomes the search saw, this run's included.
    pub outcomes: usize,
}

pub fn explain(input: &Input<'_>) -> Finding {
    let facts = input.facts;
    Finding {
        kind: input.kind,
        schedule: facts.schedule.clone(),
        preemptions: facts.preemptions,
        gil: facts.gil,
        ..Finding::default()
    }
}

/// The story of a run that finished, for [`photofinish_report::Outcome::story`].
pub fn outcome_story(_source: &str, _recording: &Recording) -> Story {
    Story::default()
}

/// What protects each shared variable in a passing run, for [`Report::guards`].
pub fn guards(_recording: &Recording) -> Vec<Guard> {
    Vec::new()
}

/// Fills in [`Report::coverage`] and [`Report::tallies`] from the verdict, the search and the
/// findings. Call it last on every report, partial ones too.
pub fn conclude(_report: &mut Report) {}
