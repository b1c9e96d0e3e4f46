//! Every schedule with no preemption, then every one with at most one, and so on. Where a proof is
//! out of reach, that is something exact to say.

use photofinish_program::{Ending, Program, Run, Setup};

use crate::running::runner::Runner;
use crate::strategies::bounded::Enumeration;

#[derive(Debug, Default)]
pub(crate) struct Preemptions {
    enumeration: Enumeration,
    /// The most with which every schedule has been run.
    pub covered: Option<u32>,
    pub work: u64,
    /// A run was cut short, so some that follow from it may have been missed.
    pub is_broken: bool,
}

impl Preemptions {
    pub fn run(&mut self, runner: &mut Runner, program: &mut dyn Program, setup: &Setup) -> Run {
        let before = runner.work;
        let run = self.enumeration.run(runner, program, setup);
        self.work += runner.work - before;
        self.is_broken |= matches!(run.ending, Ending::Stopped | Ending::Limit(_));
        if self.enumeration.is_done() && !self.is_broken {
            let covered = self.covered.map_or(0, |covered| covered + 1);
            (self.covered, self.enumeration) = (Some(covered), Enumeration::new(covered + 1));
        }
        run
    }
}
