//! Tables with an entry for each thread.

use photofinish_program::ThreadId;

/// A thread's entry in a table that grows as threads appear.
pub(crate) fn slot<T: Default + Clone>(table: &mut Vec<T>, thread: ThreadId) -> &mut T {
    if table.len() <= thread.index() {
        table.resize(thread.index() + 1, T::default());
    }
    &mut table[thread.index()]
}
