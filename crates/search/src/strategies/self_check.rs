//! Puts a proof to the test, with runs that switch where the footprints said it could not matter.
//!
//! A proof has made one run of each class, so any other run must end as one of those did. If it
//! does not, a step touched something that it did not report.
//!
//! Invariant: these runs pay no heed to races, which are what is in doubt.
//!
//! Two threads add to a counter through a path that no hook sees. Their steps commute, and the
//! proof is the one serial run. Taking turns at every step then loses an update.

use fastrand::Rng;
use photofinish_program::{Program, Run, Setup, ThreadId};

use crate::running::default_policy::steady;
use crate::running::policy::{Offer, Policy};
use crate::running::runner::Runner;
use crate::running::trace::Trace;
use crate::strategies::sample::random::{SamplerSeed, draw};

const FEWEST_RUNS: u64 = 3;
const MOST_RUNS: u64 = 24;
/// The work after which no more than the fewest are made.
const BUDGET: u64 = 12_000;

#[derive(Debug)]
pub(crate) struct SelfCheck {
    rng: Rng,
    pub runs: u64,
    work: u64,
}

pub(crate) enum Order {
    /// The opposite of the serial run.
    LatestFirst,
    InTurn,
    /// Switches at one step in so many.
    Random(Rng, u32),
}

impl SelfCheck {
    pub fn new(seed: SamplerSeed) -> Self {
        Self {
            rng: seed.rng(),
            runs: 0,
            work: 0,
        }
    }

    pub fn is_done(&self) -> bool {
        self.runs
            >= if self.work < BUDGET {
                MOST_RUNS
            } else {
                FEWEST_RUNS
            }
    }

    pub fn run(&mut self, runner: &mut Runner, program: &mut dyn Program, setup: &Setup) -> Run {
        let order = match self.runs {
            0 => Order::LatestFirst,
            1 => Order::InTurn,
            later => Order::Random(self.rng.fork(), [1, 3, 9][later as usize % 3]),
        };
        let before = runner.work;
        let (run, _) = runner.run(program, setup, order);
        self.work += runner.work - before;
        self.runs += 1;
        run
    }
}

impl Policy for Order {
    fn pick(&mut self, offer: &Offer<'_>, _: &Trace) -> Option<ThreadId> {
        let (choice, ready) = (offer.choice, offer.choice.ready);
        offer.overdue.or(match self {
            Self::LatestFirst => ready.last().copied(),
            Self::InTurn => {
                let later = ready.iter().filter(|&&thread| thread > choice.last);
                later.min().or(ready.iter().min()).copied()
            }
            Self::Random(rng, one_in) => Some(if choice.can_continue && rng.u32(..*one_in) != 0 {
                steady(choice)
            } else {
                draw(rng, ready)
            }),
        })
    }
}
