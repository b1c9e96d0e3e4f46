//! Making one run, under any policy.

pub mod default_policy;
pub mod lost;
pub mod per_thread;
pub mod policy;
pub mod replay;
pub mod runner;
pub mod steering;
pub mod trace;
pub mod witness;
