//! Where the search of one hold-up can stop, as that of another covers the rest.

use photofinish_program::{Gate, Held, HoldUp};

use crate::running::trace::{Trace, Waiting};

/// If nothing that happened during a hold-up had to do with the held step, the run is also one
/// that is held a step later. Gives the next barrier, past which no step can change that.
pub(crate) fn idle_from(trace: &Trace, hold_up: HoldUp) -> Option<u32> {
    let mut own = (0..trace.len()).filter(|&step| trace.step(step).thread == hold_up.thread);
    let mut arrived = 0;
    let held = own.find(|&step| {
        let is_held = Held::Step(trace.step(step).point) == hold_up.what;
        arrived = if is_held { arrived } else { step + 1 };
        is_held
    })?;
    // A hold-up at a gate begins only once that is open, when other deadlines may be pending.
    if trace.step(held).timed || own.next().is_some_and(|next| trace.step(next).gate != 0) {
        return None;
    }
    let barrier_after = |step: u32| trace.barriers.iter().copied().find(|&at| at >= step);
    let (began, touched) = (barrier_after(arrived)?, trace.accesses(held));
    let conflicts = |step| {
        let clashes = |theirs| touched.iter().any(|mine| mine.conflicts_with(theirs));
        trace.accesses(step).iter().any(clashes)
    };
    let is_kept_waiting = |waiting: &Waiting| {
        let is_touched = |gate: Gate| touched.iter().any(|mine| mine.object == gate.object);
        (began..=held).contains(&waiting.after) && waiting.step.needs.is_some_and(is_touched)
    };
    // A thread that was spinning on it shows that only when it tries again, which may be later.
    let end = barrier_after(held + 1)?;
    let mut others = (began..end).filter(|&step| trace.step(step).thread != hold_up.thread);
    (!others.any(conflicts) && !trace.waiting.iter().any(is_kept_waiting)).then_some(end)
}
