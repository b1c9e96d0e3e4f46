//! The search under one set of values, a move at a time. Between any two moves it can be left and
//! taken up again, or be given the results of another.
//!
//! There are three ways to a proof. The first run may show that all schedules *commute*. DPOR and the
//! hold-ups may get through every *order*. If they are slow to, the search of the *states* takes most
//! of the work. The first and the last are *reductions*. Any proof is then put to the test.
//!
//! Invariant: a finding comes from an ordinary run, whatever led to it. A doubt that a run raises
//! about its own steps outweighs every kind of proof.
//!
//! A counter's first run is cut short as long. Four probes find nothing wrong, and nothing that does
//! not commute, so the run is made in full. It commutes, three more probes test that, and it is proved.

mod long;
mod reducing;

use std::rc::Rc;

use photofinish_program::{Assumption, Ending, Limit, Program, Run, Setup, Threads, ValuesSeed};

use crate::causality::commuting;
use crate::results::ledger::Ledger;
use crate::results::tally::{Bug, Results};
use crate::running::runner::Runner;
use crate::states::{MOST_BYTES, StateSearch};
use crate::strategies::explorer::{Explorer, Strategy};
use crate::strategies::hold_ups::HoldUps;
use crate::strategies::preemptions::Preemptions;
use crate::strategies::probes::{FIRST_PROBES, Long, Probes};
use crate::strategies::sample::random::SamplerSeed;
use crate::strategies::self_check::SelfCheck;
use crate::strategies::unguarded::{self, Suspect};
use crate::strategies::unproved::Unproved;

/// No run is let go on for longer.
pub const HARD_STEP_LIMIT: u64 = 5_000_000;
/// A shorter run is never suspected of being endless.
pub const SUSPICION_FLOOR: u64 = 1_000_000;
/// How many runs may pass a limit, with none finishing, before the search gives up.
const ENDLESS_RUNS: u64 = 4;
/// The work after which hold-ups are sampled, though ordinary schedules are left.
const HOLD_UPS_WAIT: u64 = 300_000;
/// A first run that is longer is cut short, and the program is probed.
const LONG: u64 = 30_000;
/// The work that the orders get before the states have any.
const STATES_WAIT: u64 = 20_000;
/// The work after which a tenth goes to schedules with few preemptions.
const PREEMPTIONS_WAIT: u64 = 500_000;

#[derive(Debug, Clone)]
pub struct Config {
    pub strategy: Strategy,
    pub sampler: SamplerSeed,
    pub values: ValuesSeed,
    /// Go on after the first failure.
    pub all: bool,
    /// The lines on which a lost update counts by itself, if runs are too long to finish.
    pub watched: Rc<[u32]>,
    /// For the table of states.
    pub most_bytes: usize,
}

impl Config {
    pub fn new(strategy: Strategy, seed: u64) -> Self {
        Self {
            strategy,
            sampler: SamplerSeed(seed),
            values: ValuesSeed(seed),
            all: false,
            watched: Rc::default(),
            most_bytes: MOST_BYTES,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reduction {
    Commuting,
    States,
}

/// What is known of how long runs are.
#[derive(Debug)]
enum Length {
    Unknown,
    /// The first was cut short, and none has been made in full.
    Long(Box<Long>),
    /// Runs are made in full.
    Settled,
}

#[derive(Debug)]
pub struct Search {
    config: Config,
    value_set: u32,
    ledger: Ledger,
    length: Length,
    ordinary: Explorer,
    hold_ups: HoldUps,
    states: StateSearch,
    preemptions: Preemptions,
    suspects: Vec<Suspect>,
    self_check: SelfCheck,
    reduction: Option<Reduction>,
    contradicted: bool,
    had_choice: bool,
    backs_off: bool,
    times_itself: bool,
    ordinary_runs: u64,
    work: u64,
    states_work: u64,
    /// The work at which the search ends, as it has found all that it is likely to.
    enough: Option<u64>,
}

impl Search {
    pub fn new(config: Config) -> Self {
        Self::of_value_set(config, 0)
    }

    /// Several sets may be searched at once, so each has a share of the memory.
    pub(crate) fn of_value_set(config: Config, value_set: u32) -> Self {
        let reduces = matches!(config.strategy, Strategy::Auto | Strategy::Reductions);
        Self {
            value_set,
            ledger: Ledger::new(config.all),
            length: if reduces {
                Length::Unknown
            } else {
                Length::Settled
            },
            ordinary: Explorer::new(config.strategy, config.sampler),
            // Random sleeps already do much of what a hold-up does.
            hold_ups: if value_set == 0 {
                HoldUps::default()
            } else {
                HoldUps::only_glancing()
            },
            states: StateSearch::new(config.most_bytes / if value_set == 0 { 1 } else { 6 }),
            preemptions: Preemptions::default(),
            suspects: Vec::new(),
            self_check: SelfCheck::new(config.sampler),
            reduction: None,
            contradicted: false,
            had_choice: false,
            backs_off: false,
            times_itself: false,
            ordinary_runs: 0,
            work: 0,
            states_work: 0,
            enough: None,
            config,
        }
    }

    pub fn results(&self) -> &Results {
        &self.ledger.results
    }

    /// `None` once every schedule and every hold-up has been covered, and the proof has been checked.
    pub fn unproved(&self) -> Option<Unproved> {
        (self.uncovered()).or_else(|| self.awaits_check().then_some(Unproved::Unfinished))
    }

    /// What covered the schedules, if they were not run one class at a time.
    pub fn reduction(&self) -> Option<Reduction> {
        self.reduction
    }

    /// How many runs were made to check the proof.
    pub fn checks(&self) -> u64 {
        self.self_check.runs
    }

    /// How many the latest walk of the states has kept.
    pub fn states(&self) -> u64 {
        self.states.states
    }

    /// The most preemptions with which every schedule has been run.
    pub fn covered_preemptions(&self) -> Option<u32> {
        self.preemptions.covered
    }

    /// Whether every schedule with no hold-up has been covered.
    pub fn covered_ordinary(&self) -> bool {
        self.reduction.is_some() || self.ordinary.unproved().is_none()
    }

    /// Takes in what another search of the program found, under the same values. Its runs count,
    /// but a proof still rests on this search's own.
    pub fn absorb(&mut self, ours: &mut Threads, results: Results, theirs: &Threads) {
        self.ledger.results.merge(ours, results, theirs);
    }

    /// Makes good whatever a deadline cut short.
    pub fn resume(&mut self) {
        self.ordinary.resume();
        self.hold_ups.resume();
    }

    fn awaits_check(&self) -> bool {
        self.had_choice
            && self.results().bugs.is_empty()
            && !self.self_check.is_done()
            && self.uncovered().is_none()
    }

    pub(crate) fn has_ordinary_runs_left(&self) -> bool {
        self.reduction.is_none() && !self.ordinary.is_done()
    }

    fn uncovered(&self) -> Option<Unproved> {
        let by_orders = self.reduction.is_none();
        let is_about_steps = |it: &Unproved| {
            matches!(
                it,
                Unproved::Coarse(_) | Unproved::Diverged | Unproved::Untracked(_)
            )
        };
        let counts = |it: &Unproved| by_orders || is_about_steps(it);
        let states_are_done = self.states.conclusion().is_some();
        let reasons = [
            self.contradicted.then_some(Unproved::Contradicted),
            self.ordinary.unproved().filter(counts),
            self.hold_ups.unproved().filter(counts),
            self.results().untracked.clone().map(Unproved::Untracked),
            (by_orders && self.is_endless()).then_some(Unproved::NeverEnds),
            (by_orders && self.backs_off).then_some(if states_are_done || !self.reduces() {
                Unproved::BacksOff
            } else {
                Unproved::Unfinished
            }),
        ];
        let limit = self.results().limit().map(Unproved::Limit);
        let lasting = reasons
            .iter()
            .flatten()
            .find(|unproved| **unproved != Unproved::Unfinished);
        limit
            .or(lasting.cloned())
            .or(reasons.into_iter().flatten().next())
    }

    fn is_endless(&self) -> bool {
        self.results().endless_loop.is_some()
    }

    fn reduces(&self) -> bool {
        matches!(self.config.strategy, Strategy::Auto | Strategy::Reductions)
    }

    pub fn is_over(&self) -> bool {
        let results = self.results();
        let hopeless = (results.overlong.as_ref()).is_some_and(|group| group.runs >= ENDLESS_RUNS);
        let is_settled = !self.config.all
            && results
                .bugs
                .iter()
                .any(|bug| bug.symptom.breaks() && !bug.is_timing());
        if results.error.is_some()
            || hopeless
            || is_settled
            || self.enough.is_some_and(|work| self.work >= work)
        {
            return true;
        }
        match self.length {
            _ if self.reduction.is_some() => !self.awaits_check(),
            Length::Long(_) => false,
            _ => self.orders_are_over() && !self.awaits_check() && !self.states_could_help(),
        }
    }

    fn orders_are_over(&self) -> bool {
        let mut bugs = self.results().bugs.iter().filter(|_| !self.config.all);
        // A difference in output may be harmless, and something worse may lie behind it.
        let is_outdone = bugs.any(|bug: &Bug| bug.symptom.breaks());
        let skips_hold_ups = is_outdone
            || self.results().overlong.is_some()
            || self.config.strategy == Strategy::Reductions;
        self.ordinary.is_done() && (self.hold_ups.is_done() || skips_hold_ups)
    }

    /// Makes one more move, which must not be asked for once the search is over.
    pub fn advance(&mut self, runner: &mut Runner, program: &mut dyn Program) {
        let suspicious = |longest: u64| (100 * longest).clamp(SUSPICION_FLOOR, HARD_STEP_LIMIT);
        let setup = Setup {
            value_set: self.value_set,
            stop_at_failure: !self.config.all,
            ..Setup::plain(
                self.config.values,
                self.results().longest.map_or(HARD_STEP_LIMIT, suspicious),
            )
        };
        let before = runner.work;
        if self.awaits_check() {
            self.check_proof(runner, program, setup);
        } else if self.wants_states() {
            self.search_states(runner, program, setup);
            self.states_work += runner.work - before;
        } else {
            match &self.length {
                Length::Unknown => self.run_first(runner, program, setup),
                Length::Long(long) if long.probes.made < FIRST_PROBES || self.is_endless() => {
                    self.probe(runner, program, setup)
                }
                Length::Long(_) => self.run_in_full(runner, program, setup),
                Length::Settled => self.run_next(runner, program, setup),
            }
        }
        self.work += runner.work - before;
    }

    fn run_first(&mut self, runner: &mut Runner, program: &mut dyn Program, setup: Setup) {
        let run = self.ordinary.run(
            runner,
            program,
            &Setup {
                step_bound: LONG,
                ..setup.clone()
            },
        );
        self.length = Length::Settled;
        if run.ending == Ending::Limit(Limit::Steps) {
            self.note(runner, &run);
            self.ledger.results.abandoned += 1;
            self.ordinary = Explorer::new(self.config.strategy, self.config.sampler);
            if self.had_choice || run.prologue > 0 {
                self.ledger.results.endless_loop = run.endless_loop;
                let probes = Probes::new(self.config.sampler, run.prologue);
                self.length = Length::Long(Box::new(Long {
                    probes,
                    may_commute: true,
                    lost: None,
                    lead: None,
                }));
            }
            return;
        }
        self.hold_ups.learn(&runner.trace, &setup, &run);
        let is_open = self.ordinary.unproved().is_some() || self.hold_ups.unproved().is_some();
        let commutes = is_open && run.prologue > 0 && commuting::proves(&runner.trace, &run);
        self.take_in_whole(runner, program, &setup, run, commutes);
    }

    /// Counts the first run that was not cut short.
    fn take_in_whole(
        &mut self,
        runner: &mut Runner,
        program: &mut dyn Program,
        setup: &Setup,
        run: Run,
        commutes: bool,
    ) {
        if !commutes && self.config.strategy == Strategy::Auto {
            self.suspects = unguarded::suspects(&runner.trace, &run);
        }
        self.count(runner, program, setup, run);
        self.reduce(commutes.then_some(Reduction::Commuting));
    }

    fn run_next(&mut self, runner: &mut Runner, program: &mut dyn Program, mut setup: Setup) {
        let run = if self.ordinary.is_done() {
            self.hold_ups.run(runner, program, &mut setup)
        } else if let Some(suspect) = self.suspects.pop_if(|_| self.work >= STATES_WAIT) {
            suspect.run(runner, program, &mut setup)
        } else if self.wants_few_preemptions() {
            self.preemptions.run(runner, program, &setup)
        } else {
            if self.samples_hold_up() {
                setup.hold_up = self.hold_ups.next_sample();
            }
            match setup.hold_up {
                Some(_) => self.ordinary.sample(runner, program, &setup),
                None => self.ordinary.run(runner, program, &setup),
            }
        };
        self.hold_ups.learn(&runner.trace, &setup, &run);
        if run.deadlines == 0 {
            setup.hold_up = None;
        } else if self.hold_ups.skips_lengths {
            self.ledger.results.assumes.add(Assumption::HoldUpLengths);
        } else {
            self.ledger.results.assumes.add(Assumption::OneHoldUp);
        }
        self.count(runner, program, &setup, run);
    }

    fn wants_few_preemptions(&self) -> bool {
        let rest = self.work - self.states_work;
        self.config.strategy == Strategy::Auto
            && self.results().bugs.is_empty()
            && self.results().longest.is_some_and(|longest| longest < LONG)
            && !self.preemptions.is_broken
            && rest > PREEMPTIONS_WAIT + 10 * self.preemptions.work
    }

    fn samples_hold_up(&self) -> bool {
        let runs = self.ordinary_runs;
        let (wait, one_in) = if self.ordinary.is_hopeless() {
            (0, 4)
        } else {
            (HOLD_UPS_WAIT, 16)
        };
        self.config.strategy != Strategy::Dpor
            && self.work > wait
            && runs % one_in == one_in - 1
            && self.results().longest.is_some()
            && (self.config.all || self.results().bugs.iter().all(|bug| !bug.symptom.breaks()))
    }

    fn note(&mut self, runner: &Runner, run: &Run) {
        self.ledger.note(run);
        self.had_choice |= runner.trace.had_choice;
        self.backs_off |= run.backs_off;
        self.times_itself |= run.times_itself;
    }

    fn count(&mut self, runner: &mut Runner, program: &mut dyn Program, setup: &Setup, run: Run) {
        self.note(runner, &run);
        self.ordinary_runs += 1;
        self.ledger.count(runner, program, setup, run);
    }
}
