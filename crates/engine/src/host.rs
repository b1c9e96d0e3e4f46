//! What the engine needs from the program that runs it.

use photofinish_report::Report;
use photofinish_report::options::Progress;

/// Supplies the time, and hears how a search is going. The engine itself does no I/O.
pub trait Host {
    /// A function that gives the seconds since any fixed moment.
    fn clock(&self) -> fn() -> f64;

    /// Called about ten times a second, between runs.
    fn progress(&mut self, _progress: Progress) {}

    /// Asked about twenty times a second, between runs. `false` ends the search as a limit would.
    fn keep_going(&mut self) -> bool {
        true
    }

    /// The report to show if the engine is killed before the next one. It is sent when there is a
    /// new finding, and the search may go on afterwards.
    fn partial(&mut self, _report: &Report) {}
}

/// A host with no clock, for searches that are limited by a number of runs.
#[derive(Debug, Clone, Copy, Default)]
pub struct Timeless;

impl Host for Timeless {
    fn clock(&self) -> fn() -> f64 {
        || 0.0
    }
}
