//! Counts each run of a search towards its results.

use photofinish_program::{Ending, HoldUp, Incidental, Program, Run, Setup};

use crate::findings::symptom::Symptom;
use crate::results::clock::Lookalikes;
use crate::results::held::is_dismissed;
use crate::results::tally::Results;
use crate::results::variants::Variants;
use crate::running::runner::Runner;

#[derive(Debug, Default)]
pub(crate) struct Ledger {
    pub results: Results,
    /// The races behind one symptom are told apart.
    wants_all: bool,
    variants: Variants,
    lookalikes: Lookalikes,
    /// For the runs that judge an outcome.
    judge: Runner,
}

impl Ledger {
    pub fn new(wants_all: bool) -> Self {
        Self {
            wants_all,
            ..Self::default()
        }
    }

    /// Whether the runner's last run, which had no hold-up, only shows what an earlier one did.
    pub fn is_known(
        &mut self,
        runner: &Runner,
        program: &mut dyn Program,
        setup: &Setup,
        run: &Run,
    ) -> bool {
        run.ending == Ending::Finished
            && run.untracked.is_none()
            && (self.results.recognise(&run.outcome).is_some()
                || self.lookalike(runner, program, setup, run).is_some())
    }

    /// Takes in what any run shows of the program, however it ended.
    pub fn note(&mut self, run: &Run) {
        self.results.assumes.add_all(run.assumes);
        self.results.remarks.extend(run.remarks.iter().cloned());
        self.results.concurrent |= run.concurrent;
        if self.results.untracked.is_none() {
            self.results.untracked.clone_from(&run.untracked);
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
        let index = self.lookalikes.known(&run.outcome).or_else(|| {
            let seen = runner.witness(setup, run.clone());
            (self.lookalikes).find(&self.results, &mut self.judge, program, &seen)
        })?;
        self.results.incidentals.insert(Incidental::Clock);
        Some(index)
    }

    /// Counts the runner's last run.
    pub fn count(
        &mut self,
        runner: &mut Runner,
        program: &mut dyn Program,
        setup: &Setup,
        run: Run,
    ) {
        self.note(&run);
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

    pub fn count_held(
        &mut self,
        runner: &Runner,
        program: &mut dyn Program,
        setup: &Setup,
        run: Run,
    ) {
        if self.results.recognise(&run.outcome).is_some()
            || self.lookalikes.known(&run.outcome).is_some()
        {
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
        } else if !held.run.held_long {
            self.results.incidentals.insert(Incidental::Clock);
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
        if self.wants_all && has_variants && setup.hold_up.is_none() {
            (self.variants).add(&mut self.results, symptom, runner, program, setup, run);
        } else {
            self.results.add_bug(symptom, runner, setup, run);
        }
    }
}
