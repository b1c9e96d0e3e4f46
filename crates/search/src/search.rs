//! A whole search, one run at a time: the ordinary schedules, then the hold-ups.

use rustc_hash::FxHashSet;

use crate::explore::{Explorer, Strategy};
use crate::gap::Gap;
use crate::holdup::{HoldUps, Sequence};
use crate::masks::Masks;
use crate::program::{Ending, Held, Limit, Program, Run, Setup};
use crate::results::{Bug, Group, Results, Symptom};
use crate::runner::{Runner, Witness};
use crate::variants::Variants;

/// No run is let go on for longer.
pub const HARD_STEP_LIMIT: u64 = 5_000_000;
/// A shorter run is never suspected of being endless.
pub const SUSPICION_FLOOR: u64 = 1_000_000;
/// How many runs may pass a limit, with none finishing, before the search gives up.
const ENDLESS_RUNS: u64 = 4;
/// The work after which hold-ups are sampled, though ordinary schedules are left.
const HOLD_UPS_WAIT: u64 = 300_000;
const MAX_DISMISSED_BYTES: usize = 4 << 20;

#[derive(Debug, Clone, Copy)]
pub struct Config {
    pub strategy: Strategy,
    pub seed: u64,
    /// Go on after the first failure.
    pub all: bool,
}

#[derive(Debug)]
pub struct Search {
    config: Config,
    ordinary: Explorer,
    hold_ups: HoldUps,
    results: Results,
    variants: Variants,
    /// Of the runs that finished.
    longest: Option<u64>,
    /// Runs that passed a limit before any had finished.
    endless: Option<Group>,
    /// Outcomes of held runs that differ from an ordinary one only by the clock.
    dismissed: FxHashSet<String>,
    dismissed_bytes: usize,
    /// Found by a run that is no part of the coverage.
    stray_gap: Option<Gap>,
}

impl Search {
    pub fn new(config: Config) -> Self {
        Self {
            config,
            ordinary: Explorer::new(config.strategy, config.seed),
            hold_ups: HoldUps::default(),
            results: Results::default(),
            variants: Variants::default(),
            longest: None,
            endless: None,
            dismissed: FxHashSet::default(),
            dismissed_bytes: 0,
            stray_gap: None,
        }
    }

    pub fn results(&self) -> &Results {
        &self.results
    }

    /// `None` once every schedule and every hold-up has been covered.
    pub fn gap(&self) -> Option<Gap> {
        let gaps = [
            self.ordinary.gap(),
            self.hold_ups.gap(),
            self.stray_gap.clone(),
        ];
        let limit = self.limit().map(Gap::Limit);
        let lasting = gaps.iter().flatten().find(|gap| **gap != Gap::Unfinished);
        limit
            .or(lasting.cloned())
            .or(gaps.into_iter().flatten().next())
    }

    /// Whether every schedule with no hold-up has been covered.
    pub fn covered_ordinary(&self) -> bool {
        self.ordinary.gap().is_none()
    }

    /// The limit that runs have passed, if none has finished.
    pub fn limit(&self) -> Option<Limit> {
        match self.endless.as_ref()?.simplest.run.ending {
            Ending::Limit(limit) => Some(limit),
            _ => None,
        }
    }

    pub fn is_over(&self) -> bool {
        let bugs = || self.results.bugs.iter().filter(|_| !self.config.all);
        let breaks = |bug: &Bug| bug.symptom != Symptom::Differs;
        let hopeless = self
            .endless
            .as_ref()
            .is_some_and(|group| group.runs >= ENDLESS_RUNS);
        if self.results.error.is_some() || hopeless {
            return true;
        }
        if !self.ordinary.is_done() {
            return bugs().any(|bug| breaks(bug) && !bug.is_timing());
        }
        // Hold-ups can only add findings that are less serious than these.
        self.hold_ups.is_done()
            || self.endless.is_some()
            || bugs().any(|bug| breaks(bug) || !bug.is_timing())
    }

    /// Makes one more run, which must not be asked for once the search is over.
    pub fn advance(&mut self, runner: &mut Runner, program: &mut dyn Program) {
        let suspicious = |longest: u64| (100 * longest).clamp(SUSPICION_FLOOR, HARD_STEP_LIMIT);
        let mut setup = Setup {
            seed: self.config.seed,
            hold_up: None,
            step_bound: self.longest.map_or(HARD_STEP_LIMIT, suspicious),
            stop_at_failure: !self.config.all,
            skew_clock: false,
        };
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
        }
        self.count(runner, program, &setup, run);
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
            && self.longest.is_some()
            && (self.config.all || self.results.bugs.is_empty())
    }

    fn count(&mut self, runner: &mut Runner, program: &mut dyn Program, setup: &Setup, run: Run) {
        self.results.drew_random |= run.drew_random;
        if let Some(clause) = &run.untracked {
            self.stray_gap
                .get_or_insert_with(|| Gap::Untracked(clause.clone()));
        }
        match run.ending {
            Ending::Stopped if runner.deadline.is_some_and(|at| at.has_passed()) => return,
            Ending::Stopped | Ending::Void => return self.results.abandoned += 1,
            _ => self.results.executions += 1,
        }
        match (Symptom::of(&run.ending), &run.ending) {
            (_, Ending::Error { message, line }) => {
                self.results.error = Some((message.clone(), *line));
            }
            (Some(Symptom::Endless), _) if self.longest.is_none() => match &mut self.endless {
                Some(group) => group.runs += 1,
                None => self.endless = Some(self.results.group(runner.witness(setup, run))),
            },
            (Some(symptom), _) => self.count_bug(symptom, runner, program, setup, run),
            (None, _) if setup.hold_up.is_some() => self.count_held(runner, program, setup, run),
            (None, _) => {
                self.longest = self.longest.max(Some(run.length));
                if self.results.differs(&run.outcome) {
                    self.count_bug(Symptom::Differs, runner, program, setup, run.clone());
                }
                self.results.add_outcome(runner, setup, run);
                if let Some(group) = self.endless.take() {
                    self.results.add_witness(Symptom::Endless, group);
                }
            }
        }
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

    fn count_held(
        &mut self,
        runner: &mut Runner,
        program: &mut dyn Program,
        setup: &Setup,
        run: Run,
    ) {
        if self.results.has_outcome(&run.outcome) || self.dismissed.contains(&run.outcome) {
            return;
        }
        // Without the clock, the order of conflicting steps is all that an outcome can depend on.
        if !run.read_clock {
            return self.results.add_bug(Symptom::Differs, runner, setup, run);
        }
        let held = runner.witness(setup, run);
        // These runs judge an outcome that has been seen, so the time limit must not cut them.
        let deadline = runner.deadline.take();
        if reverses(runner, program, &held) && !self.differs_by_clock(runner, program, &held) {
            self.results
                .add_witness(Symptom::Differs, self.results.group(held));
        }
        runner.deadline = deadline;
    }

    fn differs_by_clock(
        &mut self,
        runner: &mut Runner,
        program: &mut dyn Program,
        held: &Witness,
    ) -> bool {
        let setup = Setup {
            skew_clock: true,
            ..held.setup.clone()
        };
        let skewed = runner.replay(program, &setup, &held.switches).run.outcome;
        let masks = Masks::between(&held.run.outcome, &skewed);
        let masked = masks.apply(&held.run.outcome);
        let same = |group: &Group| masks.apply(&group.simplest.run.outcome) == masked;
        let dismissed = self.results.outcomes.iter().any(same);
        if dismissed && self.dismissed_bytes < MAX_DISMISSED_BYTES {
            self.dismissed_bytes += held.run.outcome.len() + 64;
            self.dismissed.insert(held.run.outcome.clone());
        }
        dismissed
    }
}

/// Whether the runner's last run has two conflicting steps the other way round from the same
/// schedule with no hold-up. A late timer always reorders tasks, whose steps are not reported.
fn reverses(runner: &mut Runner, program: &mut dyn Program, held: &Witness) -> bool {
    if held
        .setup
        .hold_up
        .is_some_and(|hold_up| matches!(hold_up.what, Held::Timer(_)))
    {
        return true;
    }
    let trace = std::mem::take(&mut runner.trace);
    let setup = Setup {
        hold_up: None,
        ..held.setup.clone()
    };
    runner.replay(program, &setup, &held.switches);
    trace.truncated || Sequence::of(&runner.trace).is_reversed_in(&trace)
}
