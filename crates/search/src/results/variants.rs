//! Tells apart the races behind one symptom, by the lines at which a run must be preempted.

use photofinish_program::{Program, Run, Setup};

use crate::findings::goal::Goal;
use crate::findings::shrink::trim;
use crate::findings::symptom::Symptom;
use crate::results::tally::Results;
use crate::running::runner::Runner;

/// The work allowed for trimming runs. After that, a new run counts towards the first bug like it.
const BUDGET: u64 = 500_000;

#[derive(Debug, Default)]
pub(crate) struct Variants {
    /// Apart from the search's, whose trace and shares of work must not change.
    runner: Runner,
    /// Lines at which runs were preempted, and the index of the bug that they showed.
    known: Vec<(Vec<u32>, usize)>,
}

impl Variants {
    /// Counts the runner's last run, which had no hold-up.
    pub fn add(
        &mut self,
        results: &mut Results,
        symptom: Symptom,
        runner: &Runner,
        program: &mut dyn Program,
        setup: &Setup,
        run: Run,
    ) {
        if let Some(index) = self.find(results, symptom, &runner.trace.pauses) {
            results.bugs[index].group.runs += 1;
            return;
        }
        if self.runner.work > BUDGET || results.is_full() {
            return results.add_bug(symptom, runner, setup, run);
        }
        let witness = runner.witness(setup, run);
        let goal = match (symptom, results.outcomes.first()) {
            (Symptom::Differs, Some(usual)) => {
                Goal::differing(&witness, &usual.simplest.run.outcome)
            }
            _ => Goal::Shows(symptom),
        };
        self.runner.deadline = runner.deadline;
        let trimmed = trim(&mut self.runner, program, witness.clone(), goal);
        let found = self.find(results, symptom, &trimmed.pauses);
        let index = found.unwrap_or(results.bugs.len());
        self.known.push((trimmed.pauses.clone(), index));
        match found {
            Some(index) => results.bugs[index].group.runs += 1,
            None => results.add_variant(symptom, trimmed),
        }
    }

    fn find(&self, results: &Results, symptom: Symptom, pauses: &[u32]) -> Option<usize> {
        let fits = |(lines, index): &&(Vec<u32>, usize)| {
            results.bugs[*index].symptom == symptom
                && lines.iter().all(|line| pauses.contains(line))
        };
        self.known.iter().find(fits).map(|known| known.1)
    }
}
