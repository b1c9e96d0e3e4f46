//! The moves of a search that go towards a proof by reduction, and those that test any proof.

use photofinish_program::{Assumption, Ending, Limit, Program, Setup};

use super::{HARD_STEP_LIMIT, LONG, Length, Reduction, STATES_WAIT, Search};
use crate::findings::symptom::Symptom;
use crate::results::tally::Bug;
use crate::running::runner::Runner;
use crate::running::steering::Steering;
use crate::states::{Conclusion, Made};
use crate::strategies::probes::FIRST_PROBES;

/// The states get eight times the work of the rest until they have had this, and then half as much.
const STATES_FAVOURED: u64 = 12_000_000;

impl Search {
    fn states_are_open(&self) -> bool {
        self.reduces()
            && self.had_choice
            && self.results().untracked.is_none()
            && self.states.conclusion().is_none()
    }

    /// Once the orders are over.
    pub(super) fn states_could_help(&self) -> bool {
        self.states_are_open() && (self.backs_off || self.ordinary.unproved().is_some())
    }

    pub(super) fn wants_states(&self) -> bool {
        let rest = self.work - self.states_work;
        let share = match &self.length {
            Length::Long(long) if long.probes.made < FIRST_PROBES => return false,
            Length::Long(long) if !self.is_endless() => {
                return self.states_are_open() && self.states_work < long.work_for_states();
            }
            Length::Settled if self.orders_are_over() => return self.states_could_help(),
            Length::Settled if rest < STATES_WAIT || !self.suspects.is_empty() => return false,
            _ => (8 * rest).min(STATES_FAVOURED + rest / 2),
        };
        self.states_are_open() && self.states_work <= share
    }

    pub(super) fn search_states(
        &mut self,
        runner: &mut Runner,
        program: &mut dyn Program,
        mut setup: Setup,
    ) {
        let watched = if self.is_endless() && self.enough.is_none() {
            &self.config.watched[..]
        } else {
            &[]
        };
        let is_long = matches!(self.length, Length::Long(_));
        if let Length::Long(long) = &self.length {
            setup.step_bound = long.probes.usual_bound();
        }
        match self.states.advance(runner, program, &setup, watched) {
            Made::Nothing => {}
            Made::Survey(run) => {
                self.note(runner, &run);
                self.ledger.results.executions += 1;
            }
            Made::Ordinary(setup, run) if is_long => self.count_probe(runner, program, setup, run),
            Made::Ordinary(setup, run) => self.count(runner, program, &setup, run),
        }
        if let Some(Conclusion::Covered { outcomes }) = self.states.conclusion() {
            if outcomes == 1 && self.results().outcomes.is_empty() {
                let whole = Setup {
                    step_bound: HARD_STEP_LIMIT,
                    ..setup
                };
                let (run, _) = runner.run(program, &whole, Steering::along(Vec::new()));
                self.count_probe(runner, program, whole, run);
            }
            // Any finding but a difference in output says that the walk has missed something.
            let is_expected = |bug: &Bug| bug.symptom == Symptom::Differs && outcomes > 1;
            let results = self.results();
            // Each has had a run, and some may have turned out to be alike.
            let agrees = (outcomes.min(1)..=outcomes).contains(&results.outcomes.len())
                && results.bugs.iter().all(is_expected)
                && (outcomes > 0 || self.is_endless());
            self.reduce(agrees.then_some(Reduction::States));
        }
    }

    /// A reduction covers delays of any length and number.
    pub(super) fn reduce(&mut self, reduction: Option<Reduction>) {
        self.reduction = reduction;
        if reduction.is_some() {
            let assumes = &mut self.ledger.results.assumes;
            [Assumption::OneHoldUp, Assumption::HoldUpLengths]
                .into_iter()
                .for_each(|it| assumes.remove(it));
            if self.times_itself {
                assumes.add(Assumption::Durations);
            }
        }
    }

    /// After a reduction, which made no run with a hold-up, every other check has one.
    pub(super) fn check_proof(
        &mut self,
        runner: &mut Runner,
        program: &mut dyn Program,
        mut setup: Setup,
    ) {
        if self.reduction.is_some() && self.self_check.runs % 2 == 1 {
            setup.hold_up = self.hold_ups.next_sample();
        }
        let is_cut =
            self.reduction.is_some() && self.results().longest.is_none_or(|longest| longest > LONG);
        if is_cut {
            setup.step_bound = LONG;
        }
        let run = self.self_check.run(runner, program, &setup);
        setup.hold_up = setup.hold_up.filter(|_| run.deadlines > 0);
        match run.ending {
            Ending::Stopped => self.self_check.runs -= 1,
            Ending::Void => {}
            Ending::Limit(Limit::Steps) if is_cut || setup.hold_up.is_some() => {
                self.ledger.note(&run)
            }
            Ending::Finished if setup.hold_up.is_some() && run.untracked.is_none() => {
                self.ledger.count_held(runner, program, &setup, run)
            }
            _ if self.ledger.is_known(runner, program, &setup, &run) => {}
            _ => {
                self.contradicted = true;
                self.count(runner, program, &setup, run);
            }
        }
    }
}
