//! What runs have shown, and which of them show the same thing.

pub mod clock;
pub mod held;
pub mod ledger;
mod masks;
mod merge;
pub mod tally;
pub mod variants;
