//! What orders the steps of one run.

pub mod history;
pub mod order;
