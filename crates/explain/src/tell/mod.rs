//! Puts a diagnosis into words, and builds the story around it.
//!
//! A sentence says only what a diagnosis or an event holds. Nothing here decides what the bug is,
//! and nothing reads back a sentence that it wrote.

pub mod words;

mod advice;
mod backtrace;
mod coverage;
mod failure;
mod files;
mod finding;
mod guards;
mod known;
mod listing;
mod locking;
mod moment;
mod named;
mod notes;
mod observed;
mod phrases;
mod remarks;
mod sequential;
mod story;
mod summary;
mod waits;

pub use coverage::conclude;
pub use finding::{explain, outcome_story, unexplained};
pub use guards::{guards, unguarded};
pub use known::{known, smaller};
pub use listing::{margin, unindented};
pub use moment::{moment, offer_threads};
pub use named::thread_names;
pub use observed::observe;
pub use sequential::sequential;
