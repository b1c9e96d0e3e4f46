//! Judges a held run that finished with an outcome which no ordinary run has.
//!
//! A hold-up moves the clock, so a script that prints how long it took has a new outcome with every
//! hold-up. An outcome is *dismissed* if the run orders no conflicting steps differently, or if it
//! differs from an ordinary one only in numbers that change when the clock is skewed.
//!
//! Invariant: an outcome of a run that never read the clock is never dismissed.
//!
//! Held, a script prints "3 jobs in 0.30s" and not "3 jobs in 0.20s". Skewed, the same run prints
//! "3 jobs in 0.41s", so the second number is the clock's. "2 jobs in 0.30s" would be a bug.

use photofinish_program::{Held, Point, Program, Run, Setup, ThreadId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::causality::history::History;
use crate::findings::symptom::Symptom;
use crate::results::masks::Masks;
use crate::results::tally::{Group, Results};
use crate::running::runner::Runner;
use crate::running::trace::Trace;
use crate::running::witness::Witness;

const MAX_DISMISSED_BYTES: usize = 4 << 20;

#[derive(Debug, Default)]
pub(crate) struct HeldOutcomes {
    /// Those that differ from an ordinary one only by the clock.
    dismissed: FxHashSet<String>,
    dismissed_bytes: usize,
}

impl HeldOutcomes {
    /// Counts the runner's last run.
    pub fn add(
        &mut self,
        results: &mut Results,
        runner: &mut Runner,
        program: &mut dyn Program,
        setup: &Setup,
        run: Run,
    ) {
        if results.has_outcome(&run.outcome) || self.dismissed.contains(&run.outcome) {
            return;
        }
        // Without the clock, the order of conflicting steps is all that an outcome can depend on.
        if !run.read_clock {
            return results.add_bug(Symptom::Differs, runner, setup, run);
        }
        let held = runner.witness(setup, run);
        // These runs judge an outcome that has been seen, so the time limit must not cut them.
        let deadline = runner.deadline.take();
        if reverses(runner, program, &held)
            && !self.differs_by_clock(results, runner, program, &held)
        {
            results.add_witness(Symptom::Differs, results.group(held));
        }
        runner.deadline = deadline;
    }

    fn differs_by_clock(
        &mut self,
        results: &Results,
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
        let dismissed = results.outcomes.iter().any(same);
        if dismissed && self.dismissed_bytes < MAX_DISMISSED_BYTES {
            self.dismissed_bytes += held.run.outcome.len() + 64;
            self.dismissed.insert(held.run.outcome.clone());
        }
        dismissed
    }
}

/// Whether the runner's last run has two conflicting steps the other way round from the same
/// schedule with no hold-up. An inner delay always reorders work that no step reports.
fn reverses(runner: &mut Runner, program: &mut dyn Program, held: &Witness) -> bool {
    if held
        .setup
        .hold_up
        .is_some_and(|hold_up| matches!(hold_up.what, Held::Inner(_)))
    {
        return true;
    }
    let trace = std::mem::take(&mut runner.trace);
    let setup = held.setup.without_hold_up();
    runner.replay(program, &setup, &held.switches);
    trace.truncated || Sequence::of(&runner.trace).is_reversed_in(&trace)
}

/// Where each step of one run came, to tell whether another run has two of them the other way round.
struct Sequence {
    /// `u32::MAX` for a step that the script's end cut off.
    ranks: FxHashMap<(ThreadId, Point), u32>,
}

impl Sequence {
    fn of(trace: &Trace) -> Self {
        let taken = trace.steps.iter().map(|step| (step.thread, step.point));
        let cut_off = cut_off(trace).map(|name| (name, u32::MAX));
        Self {
            ranks: taken.zip(0..).chain(cut_off).collect(),
        }
    }

    fn is_reversed_in(&self, trace: &Trace) -> bool {
        let rank = |step| {
            let step = trace.step(step);
            self.ranks.get(&(step.thread, step.point)).copied()
        };
        let was_taken = |name| self.ranks.get(&name).is_some_and(|&rank| rank != u32::MAX);
        let (mut history, mut earlier) = (History::default(), Vec::new());
        cut_off(trace).any(was_taken)
            || (0..trace.len()).any(|step| {
                earlier.clear();
                history.add(
                    trace.step(step).thread,
                    step,
                    trace.accesses(step),
                    &mut earlier,
                );
                rank(step).is_some_and(|own| earlier.iter().any(|&other| rank(other) > Some(own)))
            })
    }
}

fn cut_off(trace: &Trace) -> impl Iterator<Item = (ThreadId, Point)> {
    let left = trace
        .waiting
        .iter()
        .filter(|waiting| waiting.after == trace.len());
    left.map(|waiting| (waiting.step.thread, waiting.step.point))
}
