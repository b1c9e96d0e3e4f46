//! How the command and the page supervise the engine. Neither links it into the process that shows
//! results, as one operation of a script may never return, and running out of memory aborts.
//!
//! A *supervisor* sends a [`Request`] to an engine that it can kill, and hears [`Reply`]s up to a last
//! one. If the engine dies or overruns, the supervisor makes up that last reply, as a [`Loss`]. Only
//! the carrying differs: lines of JSON on a child's pipes, or a Web Worker's messages.
//!
//! Invariant: whatever becomes of the engine, a [`Watch`] ends with a report, which has every finding
//! that was sent and is `safe` only if the engine's own last reply says so.
//!
//! The engine replies `Started`, then `Partial` with a difference in output, and then runs out of
//! memory. The supervisor hears `Lost(Memory)`, and shows `varies` with a note that it ended early.

mod crew;
mod fixing;
mod messages;
mod watch;

pub use crew::Crew;
pub use fixing::FixWatch;
pub use messages::{Exported, Loss, Mending, Reply, Request};
pub use watch::{Watch, Watched};
