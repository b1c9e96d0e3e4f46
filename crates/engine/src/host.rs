//! What the engine needs from the program that runs it.

use photofinish_protocol::Reply;

/// Supplies the time, and hears how a search is going. The engine itself does no I/O.
pub trait Host {
    /// A function that gives the seconds since any fixed moment.
    fn clock(&self) -> fn() -> f64;

    /// Hears each reply. During a search that is its progress, about twenty times a second, and a
    /// partial report when there is a new finding.
    fn send(&mut self, _reply: Reply) {}

    /// Asked about twenty times a second, between runs. `false` ends the search as a limit would.
    fn keep_going(&mut self) -> bool {
        true
    }
}

/// A host with no clock, for searches that are limited by a number of runs.
#[derive(Debug, Clone, Copy, Default)]
pub struct Timeless;

impl Host for Timeless {
    fn clock(&self) -> fn() -> f64 {
        || 0.0
    }
}

/// A host that hears nothing, with another's clock.
pub struct Quiet(pub fn() -> f64);

impl Host for Quiet {
    fn clock(&self) -> fn() -> f64 {
        self.0
    }
}
