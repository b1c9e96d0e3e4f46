//! The search under one set of values, a run at a time: the ordinary schedules, the hold-ups, then
//! the check of the proof. Between any two runs it can be left and taken up again, or be given the
//! results of another.

use photofinish_program::{Assumption, Ending, HoldUp, Program, Run, Setup, Threads, ValuesSeed};

use crate::findings::symptom::Symptom;
use crate::results::clock::Lookalikes;
use crate::results::held::is_dismissed;
use crate::results::tally::{Bug, Results};
use crate::results::variants::Variants;
use crate::running::runner::Runner;
use crate::strategies::explorer::{Explorer, Strategy};
use crate::strategies::hold_ups::HoldUps;
use crate::strategies::sample::random::SamplerSeed;
use crate::strategies::self_check::SelfCheck;
use crate::strategies::unproved::Unproved;

/// No run is let go on for longer.
pub const HARD_STEP_LIMIT: u64 = 5_000_000;
/// A shorter run is never suspected of being endless.
pub const SUSPICION_FLOOR: u64 = 1_000_000;
/// How many runs may pass a limit, with none finishing, before the search gives up.
const ENDLESS_RUNS: u64 = 4;
/// The work after which hold-ups are sampled, though ordinary schedules are left.
const HOLD_UPS_WAIT: u64 = 300_000;

#[derive(Debug, Clone, Copy)]
pub struct Config {
    pub strategy: Strategy,
    pub sampler: SamplerSeed,
    pub values: ValuesSeed,
    /// Go on after the first failure.
    pub all: bool,
}

#[derive(Debug)]
pub struct Search {
    config: Config,
    value_set: u32,
    ordinary: Explorer,
    hold_ups: HoldUps,
    results: Results,
    variants: Variants,
    lookalikes: Lookalikes,
    /// For the runs that judge an outcome.
    judge: Runner,
    self_check: SelfCheck,
    contradicted: bool,
}

impl Search {
    pub fn new(config: Config) -> Self {
        Self::of_value_set(config, 0)
    }

    pub(crate) fn of_value_set(config: Config, value_set: u32) -> Self {
        Self {
            config,
            value_set,
            ordinary: Explorer::new(config.strategy, config.sampler),
            // Random sleeps already do much of what a hold-up does.
            hold_ups: if value_set == 0 {
                HoldUps::default()
            } else {
                HoldUps::only_glancing()
            },
            results: Results::default(),
            variants: Variants::default(),
            lookalikes: Lookalikes::default(),
            judge: Runner::default(),
            self_check: SelfCheck::new(config.sampler),
            contradicted: false,
        }
    }

    pub fn results(&self) -> &Results {
        &self.results
    }

    /// `None` once every schedule and every hold-up has been covered, and the proof has been checked.
    pub fn unproved(&self) -> Option<Unproved> {
        (self.uncovered()).or_else(|| self.awaits_check().then_some(Unproved::Unfinished))
    }

    /// How many runs were made to check the proof.
    pub fn checks(&self) -> u64 {
        self.self_check.runs
    }

    fn awaits_check(&self) -> bool {
        self.ordinary.had_choice
            && self.results.bugs.is_empty()
            && !self.self_check.is_done()
            && self.uncovered().is_none()
    }

    pub(crate) fn has_ordinary_runs_left(&self) -> bool {
        !self.ordinary.is_done()
    }

    fn uncovered(&self) -> Option<Unproved> {
        let reasons = [
            self.contradicted.then_some(Unproved::Contradicted),
            self.ordinary.unproved(),
            self.hold_ups.unproved(),
            self.results.untracked.clone().map(Unproved::Untracked),
        ];
        let limit = self.results.limit().map(Unproved::Limit);
        let lasting = reasons
            .iter()
            .flatten()
            .find(|unproved| **unproved != Unproved::Unfinished);
        limit
            .or(lasting.cloned())
            .or(reasons.into_iter().flatten().next())
    }

    /// Whether every schedule with no hold-up has been covered.
    pub fn covered_ordinary(&self) -> bool {
        self.ordinary.unproved().is_none()
    }

    /// Takes in what another search of the program found, under the same values. Its runs count,
    /// but a proof still rests on this search's own.
    pub fn absorb(&mut self, ours: &mut Threads, results: Results, theirs: &Threads) {
        self.results.merge(ours, results, theirs);
    }

    pub fn is_over(&self) -> bool {
        let bugs = || self.results.bugs.iter().filter(|_| !self.config.all);
        let breaks = |bug: &Bug| bug.symptom != Symptom::Differs;
        let hopeless = self
            .results
            .overlong
            .as_ref()
            .is_some_and(|group| group.runs >= ENDLESS_RUNS);
        if self.results.error.is_some() || hopeless {
            return true;
        }
        if !self.ordinary.is_done() {
            return bugs().any(|bug| breaks(bug) && !bug.is_timing());
        }
        // Hold-ups can only add findings that are less serious than these.
        (self.hold_ups.is_done() && !self.awaits_check())
            || self.results.overlong.is_some()
            || bugs().any(|bug| breaks(bug) || !bug.is_timing())
    }

    /// Makes one more run, which must not be asked for once the search is over.
    pub fn advance(&mut self, runner: &mut Runner, program: &mut dyn Program) {
        let suspicious = |longest: u64| (100 * longest).clamp(SUSPICION_FLOOR, HARD_STEP_LIMIT);
        let step_bound = self.results.longest.map_or(HARD_STEP_LIMIT, suspicious);
        let mut setup = Setup {
            value_set: self.value_set,
            stop_at_failure: !self.config.all,
            ..Setup::plain(self.config.values, step_bound)
        };
        if self.awaits_check() {
            return self.check_proof(runner, program, &setup);
        }
        let run = if self.ordinary.is_done() {
            self.hold_ups.run(runner, program, &mut setup)
        } else {
            if self.samples_hold_up(runner) {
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
            self.results.assumes.add(Assumption::HoldUpLengths);
        } else {
            self.results.assumes.add(Assumption::OneHoldUp);
        }
        self.count(runner, program, &setup, run);
    }

    fn check_proof(&mut self, runner: &mut Runner, program: &mut dyn Program, setup: &Setup) {
        let run = self.self_check.run(runner, program, setup);
        let is_known = run.ending == Ending::Finished
            && run.untracked.is_none()
            && (self.results.has_outcome(&run.outcome)
                || self.lookalike(runner, program, setup, &run).is_some());
        if run.ending == Ending::Stopped {
            self.self_check.runs -= 1;
        } else if !is_known {
            self.contradicted = true;
            self.count(runner, program, setup, run);
        }
    }

    /// The outcome that the runner's last run differs from only by the clock.
    fn lookalike(
        &mut self,
        runner: &Runner,
        program: &mut dyn Program,
        setup: &Setup,
        run: &Run,
    ) -> Option<usize> {
        if !run.read_clock || self.results.has_outcome(&run.outcome) {
            return None;
        }
        self.lookalikes.known(&run.outcome).or_else(|| {
            let seen = runner.witness(setup, run.clone());
            (self.lookalikes).find(&self.results, &mut self.judge, program, &seen)
        })
    }

    fn samples_hold_up(&self, runner: &Runner) -> bool {
        let runs = self.results.executions + self.results.abandoned;
        let (wait, one_in) = if self.ordinary.is_hopeless() {
            (0, 4)
        } else {
            (HOLD_UPS_WAIT, 16)
        };
        self.config.strategy != Strategy::Dpor
            && runner.work > wait
            && runs % one_in == one_in - 1
            && self.results.longest.is_some()
            && (self.config.all || self.results.bugs.is_empty())
    }

    fn count(&mut self, runner: &mut Runner, program: &mut dyn Program, setup: &Setup, run: Run) {
        self.results.assumes.add_all(run.assumes);
        self.results.concurrent |= run.concurrent;
        if self.results.untracked.is_none() {
            self.results.untracked.clone_from(&run.untracked);
        }
        match run.ending {
            Ending::Stopped if runner.deadline.is_some_and(|at| at.has_passed()) => return,
            Ending::Stopped | Ending::Void => return self.results.abandoned += 1,
            // The others have only kept on for as long as it was held.
            Ending::Limit(_)
                if setup
                    .hold_up
                    .is_some_and(|it| it.deadline == HoldUp::LONGEST) =>
            {
                return self.results.abandoned += 1;
            }
            _ => self.results.executions += 1,
        }
        match (Symptom::of(&run.ending), &run.ending) {
            (_, Ending::Error { message, line }) => {
                self.results.error = Some((message.clone(), *line));
            }
            (Some(_), _) if run.supposed.is_some() => self.doubt(run.supposed),
            (Some(Symptom::Endless), _) if self.results.longest.is_none() => {
                self.results.add_overlong(runner, setup, run);
            }
            (Some(symptom), _) => self.count_bug(symptom, runner, program, setup, run),
            (None, _) if setup.hold_up.is_some() => self.count_held(runner, program, setup, run),
            (None, _) => {
                if let Some(index) = self.lookalike(runner, program, setup, &run) {
                    return self.results.add_lookalike(index, run.length);
                }
                if self.results.differs(&run.outcome) {
                    self.count_bug(Symptom::Differs, runner, program, setup, run.clone());
                }
                self.results.add_outcome(runner, setup, run);
            }
        }
    }

    fn count_held(&mut self, runner: &Runner, program: &mut dyn Program, setup: &Setup, run: Run) {
        if self.results.has_outcome(&run.outcome) || self.lookalikes.known(&run.outcome).is_some() {
            return;
        }
        let held = runner.witness(setup, run);
        let (lookalikes, judge) = (&mut self.lookalikes, &mut self.judge);
        if !is_dismissed(
            &held,
            &runner.trace,
            &self.results,
            lookalikes,
            judge,
            program,
        ) {
            match held.run.supposed {
                None => (self.results).add_bug(Symptom::Differs, runner, setup, held.run),
                reason => self.doubt(reason),
            }
        }
    }

    fn doubt(&mut self, reason: Option<String>) {
        self.results.untracked = self.results.untracked.take().or(reason);
    }

    fn count_bug(
        &mut self,
        symptom: Symptom,
        runner: &Runner,
        program: &mut dyn Program,
        setup: &Setup,
        run: Run,
    ) {
        // The fingerprint of a deadlock or a hang already has the lines that take part.
        let has_variants = matches!(symptom, Symptom::Fails(_) | Symptom::Differs);
        if self.config.all && has_variants && setup.hold_up.is_none() {
            (self.variants).add(&mut self.results, symptom, runner, program, setup, run);
        } else {
            self.results.add_bug(symptom, runner, setup, run);
        }
    }
}
