//! Shares the runs of one setup between DPOR, which can prove, and sampling, which finds deep bugs
//! sooner. Shares are counted in work and never in time, so a search repeats exactly.

use photofinish_program::{Program, Run, Setup};

use crate::running::runner::Runner;
use crate::strategies::dpor::Dpor;
use crate::strategies::sample::Sampler;
use crate::strategies::sample::plan::Method;
use crate::strategies::sample::random::SamplerSeed;
use crate::strategies::unproved::Unproved;

/// Sampling gets as much work as DPOR until it has had this much.
const EAGER_SAMPLING: u64 = 30_000;
/// With this many races in one run, there are more classes than DPOR could get through.
const HOPELESS_RACES: usize = 36;
/// How much more sampling follows a DPOR search that ended but proved nothing.
const LAST_SAMPLING: u64 = 2_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Strategy {
    Auto,
    Dpor,
    Pct,
    Random,
    /// The samples of `Auto`, without the rest.
    Samples,
    /// The reductions alone, however small the program is. It is for testing them.
    Reductions,
}

#[derive(Debug)]
pub(crate) struct Explorer {
    strategy: Strategy,
    dpor: Dpor,
    sampler: Sampler,
    dpor_work: u64,
    sampling_work: u64,
    /// The sampling work at which the search ends.
    sampling_ends: Option<u64>,
    dpor_runs: u64,
    samples: u64,
    pub had_choice: bool,
    untracked: Option<String>,
}

impl Explorer {
    pub fn new(strategy: Strategy, seed: SamplerSeed) -> Self {
        Self {
            strategy,
            dpor: Dpor::default(),
            sampler: Sampler::new(seed),
            dpor_work: 0,
            sampling_work: 0,
            sampling_ends: None,
            dpor_runs: 0,
            samples: 0,
            had_choice: false,
            untracked: None,
        }
    }

    /// Makes the next run. The first is the serial one.
    pub fn run(&mut self, runner: &mut Runner, program: &mut dyn Program, setup: &Setup) -> Run {
        let before = runner.work;
        let run = match self.method() {
            Some(method) => {
                let run = self.sampler.run(method, runner, program, setup);
                self.sampling_work += runner.work - before;
                self.samples += 1;
                run
            }
            None => {
                let run = self.dpor.run(runner, program, setup);
                if self.strategy == Strategy::Auto && self.dpor_runs == 0 {
                    self.sampler.profile.learn(&runner.trace, &self.dpor.order);
                }
                self.dpor_work += runner.work - before;
                self.dpor_runs += 1;
                run
            }
        };
        self.had_choice |= runner.trace.had_choice;
        if self.untracked.is_none() {
            self.untracked.clone_from(&run.untracked);
        }
        // Where DPOR gave up early, sampling is all there is, so it goes on until it is stopped.
        if self.dpor.done
            && !matches!(
                self.dpor.unproved,
                Some(Unproved::TooLarge | Unproved::Limit(_))
            )
        {
            self.sampling_ends
                .get_or_insert(self.sampling_work + LAST_SAMPLING);
        }
        run
    }

    /// Starts DPOR again if a deadline cut one of its runs short.
    pub fn resume(&mut self) {
        if self.dpor.unproved == Some(Unproved::Unfinished) {
            (self.dpor, self.sampling_ends) = (Dpor::default(), None);
        }
    }

    /// A sample that takes no part in the coverage, for a setup other than the usual one.
    pub fn sample(&mut self, runner: &mut Runner, program: &mut dyn Program, setup: &Setup) -> Run {
        let method = match self.strategy {
            Strategy::Random => Method::Walk,
            _ => Method::Pct,
        };
        self.sampler.run(method, runner, program, setup)
    }

    fn method(&self) -> Option<Method> {
        let eager = self.dpor_work.min(EAGER_SAMPLING);
        let eighths = match self.sampler.profile.most_races {
            ..12 => 1,
            12..24 => 2,
            24..HOPELESS_RACES => 6,
            _ => 48,
        };
        let share = eager + (self.dpor_work - eager) * eighths / 8;
        match self.strategy {
            Strategy::Dpor | Strategy::Reductions => None,
            Strategy::Pct => Some(Method::Pct),
            Strategy::Random => Some(Method::Walk),
            Strategy::Samples => Some(Method::in_rotation(self.samples)),
            // The first reversal shows most lost updates, however long the loops around them.
            Strategy::Auto if !self.dpor.done && self.dpor_runs < 2 => None,
            Strategy::Auto if !self.dpor.done && self.sampling_work >= share => None,
            Strategy::Auto => Some(Method::in_rotation(self.samples)),
        }
    }

    /// Whether a proof is out of reach. That is only a guess, for sharing out work.
    pub fn is_hopeless(&self) -> bool {
        self.sampler.profile.most_races >= HOPELESS_RACES
    }

    pub fn is_done(&self) -> bool {
        let forced = self.dpor_runs + self.samples > 0 && !self.had_choice;
        match self.strategy {
            Strategy::Dpor => self.dpor.done,
            Strategy::Reductions => self.dpor_runs > 0,
            Strategy::Pct | Strategy::Random | Strategy::Samples => forced,
            Strategy::Auto => {
                let sampled = self
                    .sampling_ends
                    .is_some_and(|end| self.sampling_work >= end);
                forced || sampled || self.unproved().is_none()
            }
        }
    }

    /// `None` once every schedule has been covered.
    pub fn unproved(&self) -> Option<Unproved> {
        if matches!(
            self.strategy,
            Strategy::Pct | Strategy::Random | Strategy::Samples
        ) {
            return Some(Unproved::Sampled);
        }
        let untracked = || self.untracked.clone().map(Unproved::Untracked);
        let is_done = self.dpor.done && (self.strategy != Strategy::Reductions || !self.had_choice);
        let unfinished = (!is_done).then_some(Unproved::Unfinished);
        self.dpor.unproved.clone().or_else(untracked).or(unfinished)
    }
}
