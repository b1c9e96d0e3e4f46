//! Tells a new outcome from a known one that only shows other readings of the clock.
//!
//! A new outcome is a *lookalike* of a known one if the two differ only in numbers that change when
//! the same run is made with the clock skewed.
//!
//! Invariant: an outcome of a run that never read the clock is no lookalike.
//!
//! A run prints "3 jobs in 0.30s" and not "3 jobs in 0.20s". Skewed, it prints "3 jobs in 0.41s",
//! so the second number is the clock's. "2 jobs in 0.30s" would be a bug.

use photofinish_program::{Outcome, Program, Setup, Skew};
use rustc_hash::FxHashMap;

use crate::results::masks::Masks;
use crate::results::tally::{Group, Results};
use crate::running::runner::Runner;
use crate::running::witness::Witness;

const MAX_BYTES: usize = 4 << 20;

#[derive(Debug, Default)]
pub(crate) struct Lookalikes {
    /// Each with the index of the outcome that it looks like.
    known: FxHashMap<Outcome, usize>,
    bytes: usize,
}

impl Lookalikes {
    pub fn known(&self, outcome: &Outcome) -> Option<usize> {
        self.known.get(outcome).copied()
    }

    /// The index of the outcome that a run's looks like. `runner` is not the search's, whose trace
    /// must stay, and has no deadline, as this judges what has already been seen.
    pub fn find(
        &mut self,
        results: &Results,
        runner: &mut Runner,
        program: &mut dyn Program,
        seen: &Witness,
    ) -> Option<usize> {
        let outcome = &seen.run.outcome;
        // This needs no run, and rules out most.
        matching(results, &Masks::of_every_number(outcome), outcome)
            .filter(|_| seen.run.read_clock)?;
        let mut masks = Masks::default();
        let index = [Skew::Slight, Skew::Steep].into_iter().find_map(|skew| {
            let setup = Setup {
                skew: Some(skew),
                ..seen.setup.clone()
            };
            masks.learn(
                outcome,
                &runner.replay(program, &setup, &seen.switches).run.outcome,
            );
            matching(results, &masks, outcome)
        })?;
        if self.bytes < MAX_BYTES {
            self.bytes += outcome.bytes() + 64;
            self.known.insert(outcome.clone(), index);
        }
        Some(index)
    }
}

/// The first known outcome that is the same as `outcome` under `masks`.
pub(crate) fn matching(results: &Results, masks: &Masks, outcome: &Outcome) -> Option<usize> {
    /// Past these, the script plainly varies, and comparing would cost more than running.
    const COMPARED: usize = 16;
    let masked = masks.apply(outcome);
    let same = |group: &Group| masks.apply(&group.simplest.run.outcome) == masked;
    results.outcomes.iter().take(COMPARED).position(same)
}
