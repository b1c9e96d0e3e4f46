//! Runs that are cut short, for a program whose runs are long or never end.

use photofinish_program::{Ending, Manner, Program, Run, Setup};

use crate::running::lost::lost_lines;
use crate::running::runner::Runner;
use crate::running::trace::Switch;
use crate::running::witness::Witness;
use crate::strategies::sample::Sampler;
use crate::strategies::sample::plan::Method;
use crate::strategies::sample::random::SamplerSeed;
use crate::strategies::self_check::Order;

/// In turn. Most bugs are near the start, and a few need a counter to grow.
const LENGTHS: [u64; 4] = [4_000, 500, 12_000, 500];
/// The length of every so many.
const LONGEST: (u64, u64) = (128, 400_000);
const SHORTEST: u64 = 60;

#[derive(Debug)]
pub(crate) struct Probes {
    sampler: Sampler,
    pub made: u64,
    prologue: u64,
}

impl Probes {
    pub fn new(seed: SamplerSeed, prologue: u64) -> Self {
        Self {
            sampler: Sampler::new(seed),
            made: 0,
            prologue,
        }
    }

    /// That of a run which is only to look about.
    pub fn usual_bound(&self) -> u64 {
        self.prologue + LENGTHS[0]
    }

    /// Puts its bound in `setup`. In the first, every thread gets its turn.
    pub fn run(
        &mut self,
        runner: &mut Runner,
        program: &mut dyn Program,
        setup: &mut Setup,
    ) -> Run {
        self.made += 1;
        let length = LENGTHS[(self.made - 1) as usize % LENGTHS.len()];
        setup.step_bound = self.prologue
            + if self.made.is_multiple_of(LONGEST.0) {
                LONGEST.1
            } else {
                length
            };
        match self.made {
            1 => runner.run(program, setup, Order::InTurn).0,
            2 => self.sampler.run(Method::Walk, runner, program, setup),
            made => self
                .sampler
                .run(Method::in_rotation(made), runner, program, setup),
        }
    }

    /// The start of the runner's last run, up to a little after it lost an update on a watched line.
    pub fn lost_update(
        &self,
        runner: &mut Runner,
        program: &mut dyn Program,
        setup: &Setup,
        watched: &[u32],
    ) -> Option<Witness> {
        let line = lost_lines(&runner.trace).find(|line| watched.contains(line))?;
        let switches = runner.trace.switches.clone();
        let lengths = std::iter::successors(Some(SHORTEST), |length| Some(2 * length));
        let bounds = lengths
            .map(|length| self.prologue + length)
            .take_while(|&bound| bound < setup.step_bound);
        let mut cut = bounds.chain([setup.step_bound]).map(|step_bound| {
            let manner = Manner::Watching(line);
            runner.replay(
                program,
                &Setup {
                    step_bound,
                    manner,
                    ..setup.clone()
                },
                &switches,
            )
        });
        cut.find(|witness| witness.run.ending == Ending::Lost(line))
    }
}

pub(crate) const FIRST_PROBES: u64 = 4;

/// The work that the states get before a long run is made in full, and if that is likely to settle it.
const STATES_FIRST: (u64, u64) = (150_000, 15_000);

/// What is known of a program that has only been probed.
#[derive(Debug)]
pub(crate) struct Long {
    pub probes: Probes,
    pub may_commute: bool,
    pub lost: Option<Witness>,
    /// The switches of a probe that lost an update on any line.
    pub lead: Option<Vec<Switch>>,
}

impl Long {
    pub(crate) fn work_for_states(&self) -> u64 {
        match self.may_commute || self.lead.is_some() {
            false => STATES_FIRST.0,
            true => STATES_FIRST.1,
        }
    }
}
