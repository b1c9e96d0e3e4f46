//! What orders the steps of one run.

pub mod commuting;
pub mod history;
pub mod order;
