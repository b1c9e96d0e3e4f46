//! When a step that the real program could be paused in is no longer as good as an atomic one.
//!
//! If only one access of a *coarse* step races, the others can be moved next to it, so every real
//! run is like one in which the step is whole. With two, another thread can come between them.
//!
//! Invariant: if another thread can come between two accesses of a step, then in some class both
//! race with it. That is the class in which the whole step is taken between those two writes.
//!
//! `repr([a, b])` reads two lists. If another thread only appends to `a`, nothing is lost. If it
//! appends to `a` and then to `b`, CPython can show the old `a` beside the new `b`.

use photofinish_program::Access;
use rustc_hash::FxHashMap;

use crate::causality::order::{Race, Second};
use crate::running::trace::Trace;

/// The line of a coarse step that has two accesses which race.
pub(crate) fn racing_coarse_step(trace: &Trace, races: &[Race]) -> Option<u32> {
    // For each step, the first of its accesses that was seen to race.
    let mut racing = FxHashMap::<u32, usize>::default();
    let mut has_two = |step: u32, clashes: &dyn Fn(&Access) -> bool| {
        let accesses = trace.accesses(step).iter().enumerate();
        let mut clashing = accesses.filter(|(_, access)| clashes(access));
        (trace.step(step).coarse && clashing.any(|(at, _)| *racing.entry(step).or_insert(at) != at))
            .then(|| trace.step(step).point.position.line)
    };
    races.iter().find_map(|race| match race.second {
        Second::Taken(second) => [(race.first, second), (second, race.first)]
            .into_iter()
            .find_map(|(step, other)| {
                let theirs = trace.accesses(other);
                has_two(step, &|mine| {
                    theirs.iter().any(|it| it.conflicts_with(mine))
                })
            }),
        Second::Waiting(waiting) => {
            let gate = waiting.step.needs?;
            has_two(race.first, &|mine| mine.object == gate.object)
        }
    })
}
