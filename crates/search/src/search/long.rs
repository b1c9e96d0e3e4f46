//! The moves of a search whose first run was too long to finish.

use photofinish_program::{Ending, Limit, Program, Run, Setup};

use super::{Length, SUSPICION_FLOOR, Search};
use crate::causality::commuting;
use crate::findings::symptom::Symptom;
use crate::running::lost::lost_lines;
use crate::running::replay::Replay;
use crate::running::runner::Runner;
use crate::running::steering::Steering;
use crate::running::witness::Witness;
use crate::strategies::probes::FIRST_PROBES;

/// The work that is spent on looking for something worse than a lost update, where no run ends.
const AFTER_LOST_UPDATE: u64 = 400_000;

impl Search {
    /// A run that was stopped after it lost an update, while it is not yet known if a whole one ends.
    pub fn lost_update(&self) -> Option<&Witness> {
        match &self.length {
            Length::Long(long) => long.lost.as_ref(),
            _ => None,
        }
    }

    pub(super) fn probe(
        &mut self,
        runner: &mut Runner,
        program: &mut dyn Program,
        mut setup: Setup,
    ) {
        let Length::Long(long) = &mut self.length else {
            return;
        };
        if long.probes.made > FIRST_PROBES && long.probes.made % 3 == 0 {
            setup.hold_up = self.hold_ups.next_sample();
        }
        let run = long.probes.run(runner, program, &mut setup);
        setup.hold_up = setup.hold_up.filter(|_| run.deadlines > 0);
        let results = &mut self.ledger.results;
        if long.probes.made == 1 && run.ending != Ending::Stopped {
            results.glimpse = Some(runner.witness(&setup, run.clone()));
            results.endless_loop = results.endless_loop.or(run.endless_loop);
            long.may_commute = commuting::commutes_so_far(&runner.trace, &run);
            self.hold_ups.learn(&runner.trace, &setup, &run);
        }
        self.count_probe(runner, program, setup, run);
    }

    /// Coming to its bound is no fault in such a run.
    pub(super) fn count_probe(
        &mut self,
        runner: &mut Runner,
        program: &mut dyn Program,
        setup: Setup,
        run: Run,
    ) {
        if run.ending != Ending::Limit(Limit::Steps) {
            if run.ending == Ending::Finished && setup.hold_up.is_none() {
                (self.length, self.ledger.results.endless_loop) = (Length::Settled, None);
            }
            return self.count(runner, program, &setup, run);
        }
        self.note(runner, &run);
        self.ledger.results.executions += 1;
        if let Length::Long(long) = &mut self.length {
            if long.lead.is_none()
                && setup.hold_up.is_none()
                && lost_lines(&runner.trace).next().is_some()
            {
                long.lead = Some(runner.trace.switches.clone());
            }
            if long.lost.is_none() && self.enough.is_none() {
                long.lost = long
                    .probes
                    .lost_update(runner, program, &setup, &self.config.watched);
            }
            let lost = long
                .lost
                .take_if(|_| self.ledger.results.endless_loop.is_some());
            self.add_lost(lost, AFTER_LOST_UPDATE);
        }
    }

    fn add_lost(&mut self, witness: Option<Witness>, more_work: u64) {
        let symptom = witness.as_ref().and_then(|it| Symptom::of(&it.run.ending));
        if let Some((symptom, witness)) = symptom.zip(witness) {
            self.ledger.results.add_variant(symptom, witness);
            self.enough = Some(self.work + more_work);
        }
    }

    /// A lost update that has been seen need only be told by itself if this is too long to finish.
    pub(super) fn run_in_full(
        &mut self,
        runner: &mut Runner,
        program: &mut dyn Program,
        mut setup: Setup,
    ) {
        let Length::Long(mut long) = std::mem::replace(&mut self.length, Length::Settled) else {
            return;
        };
        if long.lost.is_some() {
            setup.step_bound = SUSPICION_FLOOR;
        }
        let run = match long.may_commute {
            true => runner.run(program, &setup, Steering::along(Vec::new())).0,
            // There may be time for few runs, and this one is likelier to fail than the serial one.
            false if let (Some(lead), None) = (&long.lead, &long.lost) => {
                runner.run(program, &setup, Replay::new(lead)).0
            }
            false => self.ordinary.run(runner, program, &setup),
        };
        match run.ending {
            Ending::Limit(Limit::Steps) if long.lost.is_some() => {
                self.add_lost(long.lost.take(), 0)
            }
            Ending::Stopped if long.may_commute => self.length = Length::Long(long),
            _ => {
                let commutes = long.may_commute && commuting::proves(&runner.trace, &run);
                if !commutes {
                    self.hold_ups.learn(&runner.trace, &setup, &run);
                }
                self.take_in_whole(runner, program, &setup, run, commutes);
            }
        }
    }
}
