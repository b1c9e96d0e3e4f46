//! A run that is kept, and what it costs to follow and to repeat.

use photofinish_program::{Run, Setup};

use crate::running::trace::{Stint, Switch};

/// What starting a run costs, in steps.
const RUN_OVERHEAD: u64 = 100;
/// What a switch costs, with its share of making and ending threads.
const STINT_OVERHEAD: u64 = 20;

/// A run, and all that is needed to make it again.
#[derive(Debug, Clone)]
pub struct Witness {
    pub setup: Setup,
    pub switches: Vec<Switch>,
    pub run: Run,
    pub stints: Vec<Stint>,
    pub preemptions: u32,
    /// The lines before which a thread was preempted, each once.
    pub pauses: Vec<u32>,
    /// Some thread is preempted or held up away from a yield point.
    pub off_yield_points: bool,
}

/// Orders runs by how hard they are to follow.
pub(crate) type Cost = (u32, usize, usize);

impl Witness {
    pub(crate) fn cost(&self) -> Cost {
        (self.preemptions, self.stints.len(), self.switches.len())
    }

    /// What it takes to run it once more, in steps.
    pub fn work(&self) -> u64 {
        work(&self.run, &self.stints)
    }
}

pub(crate) fn work(run: &Run, stints: &[Stint]) -> u64 {
    run.length + RUN_OVERHEAD + STINT_OVERHEAD * stints.len() as u64
}
