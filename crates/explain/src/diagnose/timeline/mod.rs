//! A recording with the indexes that questions about it need.
//!
//! Two events are *concurrent* if no start, join or future orders them. Locks do not count, as they
//! may be taken in either order. A *cell* is a place, or a container with all its items. A cell is
//! *contended* if concurrent events use it and one of them changes it, and an event on it is
//! *exposed* unless every other thread's uses are ordered wholly before or after it. A *section*
//! runs from the event that took a lock to the one that released it.
//!
//! The indexes are built once, in time linear in the run, and every later search is bounded.
//!
//! If the main thread sets `counter = 0`, starts two threads that add to it, joins them and prints
//! it, then `counter` is contended. The threads' four events are exposed, and the main thread's two
//! are not.

mod events;
mod extent;
mod indexes;
mod locks;
mod order;
mod sharing;
mod tasks;

pub use extent::extent;
pub use indexes::Timeline;
pub use locks::Section;
pub use sharing::Cell;
pub use tasks::Cancellation;
