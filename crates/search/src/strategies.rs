//! Ways to choose the next run.

pub mod bounded;
pub mod dpor;
pub mod explorer;
pub mod hold_ups;
pub mod preemptions;
pub mod probes;
pub mod sample;
pub mod self_check;
pub mod unguarded;
pub mod unproved;
