//! What a search needs to know of the program that it drives. The runtime implements this, and the
//! strategies use it, so neither is rebuilt when the other changes.
//!
//! A run is a series of steps. Before each one the program asks its [`Scheduler`] which thread
//! goes next, and afterwards it tells it what the step touched. Steps taken before the first
//! thread is started are not reported, as there is nothing to choose.

mod access;
mod assumption;
mod effect;
mod outcome;
mod run;
mod step;
mod threads;

pub use access::{Access, AccessKind, Gate, ObjectId, Part};
pub use assumption::{Assumption, Assumptions};
pub use effect::{Effect, Obstacle, Place, Standing, Wait};
pub use outcome::{Gist, Incidental, Outcome};
pub use run::{
    Cycle, Edition, Ending, Fingerprint, Held, HoldUp, Limit, Manner, Run, Setup, Skew, ValuesSeed,
};
pub use step::{Choice, Pending, Point, Position, Role, Scheduler, SharedScheduler, Step};
pub use threads::{ThreadId, Threads};

/// Something that can be run many times, and does the same whenever the choices are the same.
pub trait Program {
    fn run(&mut self, setup: &Setup, scheduler: SharedScheduler) -> Run;

    /// The names of the threads seen so far, in any run.
    fn threads(&mut self) -> &mut Threads;
}
