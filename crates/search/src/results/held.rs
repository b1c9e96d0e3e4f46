//! Judges a held run that finished with an outcome which no ordinary run has.
//!
//! It is *dismissed* in three cases. The hold-up was long, and no update was lost. Or the outcome is
//! a lookalike. Or the run read the clock, orders no conflicting steps differently, and differs only
//! in numbers, as a rate worked out from the clock does.
//!
//! Invariant: a brief hold-up of a run that never read the clock is never dismissed.
//!
//! A worker adds to a total at once, and the main thread after sleeping 3 s. Held between its read
//! and its write, the worker loses the other's update, which counts. Held before its read, it only
//! makes the main thread print an earlier total, which does not.

use photofinish_program::{Held, Point, Program, ThreadId};
use rustc_hash::FxHashMap;

use crate::causality::history::History;
use crate::results::clock::{Lookalikes, matching};
use crate::results::masks::Masks;
use crate::results::tally::Results;
use crate::running::lost::lost_lines;
use crate::running::runner::Runner;
use crate::running::trace::Trace;
use crate::running::witness::Witness;

/// `trace` is that of `held`, and `runner` is as for [`Lookalikes::find`].
pub(crate) fn is_dismissed(
    held: &Witness,
    trace: &Trace,
    results: &Results,
    lookalikes: &mut Lookalikes,
    runner: &mut Runner,
    program: &mut dyn Program,
) -> bool {
    let outcome = &held.run.outcome;
    if held.run.held_long && lost_lines(trace).next().is_none() {
        return true;
    }
    let in_numbers = || matching(results, &Masks::of_every_number(outcome), outcome).is_some();
    held.run.read_clock
        && in_numbers()
        && (!reverses(trace, runner, program, held)
            || lookalikes.find(results, runner, program, held).is_some())
}

/// Whether a held run has two conflicting steps the other way round from the same
/// schedule with no hold-up. An inner delay always reorders work that no step reports.
fn reverses(trace: &Trace, runner: &mut Runner, program: &mut dyn Program, held: &Witness) -> bool {
    if held
        .setup
        .hold_up
        .is_some_and(|hold_up| matches!(hold_up.what, Held::Inner(_)))
    {
        return true;
    }
    let setup = held.setup.without_hold_up();
    runner.replay(program, &setup, &held.switches);
    trace.truncated || Sequence::of(&runner.trace).is_reversed_in(trace)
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
