//! The updates that one run lost.

use photofinish_program::{Access, ObjectId, Part, ThreadId};
use rustc_hash::FxHashMap;

use crate::running::trace::Trace;

/// The line of each write of a place that its thread had last read, with another's write in between. Taking a
/// lock is a write with no read before it, and looking at a queue does not name a part of it.
pub(crate) fn lost_lines(trace: &Trace) -> impl Iterator<Item = u32> {
    // For each place, who has read it and not touched it since, and whether that is out of date.
    let mut readers = FxHashMap::<(ObjectId, Part), Vec<(ThreadId, bool)>>::default();
    let loses = move |&step: &u32| {
        let thread = trace.step(step).thread;
        let mut places = (trace.accesses(step).iter()).filter(|it| is_to_data(trace, step, it));
        places.any(|access| {
            let readers = readers.entry((access.object, access.part)).or_default();
            let was_stale = readers.contains(&(thread, true));
            readers.retain(|reader| reader.0 != thread);
            if access.kind.changes() {
                readers.iter_mut().for_each(|reader| reader.1 = true);
            } else {
                readers.push((thread, false));
            }
            was_stale && access.kind.changes()
        })
    };
    (0..trace.len())
        .filter(loses)
        .map(|step| trace.step(step).point.position.line)
}

/// Whether an access of this step is to a variable, an attribute or an item. A closure's has no key.
pub(crate) fn is_to_data(trace: &Trace, step: u32, access: &Access) -> bool {
    let is_alone = trace.accesses(step).len() == 1 && !trace.step(step).follows_values;
    access.open_gates == 0 && (is_alone || matches!(access.part, Part::Key(_)))
}
