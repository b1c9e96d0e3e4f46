//! Turns a recorded run into a finding that a student can read, and lays findings out as text.
//! Nothing here runs or parses Python.
//!
//! The three parts stand in a line, and each uses only those before it:
//!
//! 1. [`diagnose`] draws typed conclusions from a recording. It has no English.
//! 2. `tell` puts them into sentences and stories, which make up a report.
//! 3. `render` lays a report out, as a [`view`] or an [`export`]. It sees no recording.

pub mod diagnose;
mod render;
mod tell;

pub use diagnose::{Facts, Input, Passing};
pub use photofinish_report::secrets::{has_secret, is_secret_name, mask_secrets, mask_source};
pub use render::{export, view};
pub use tell::words::{self, only_outcome};
pub use tell::{
    conclude, explain, guards, known, moment, observe, offer_threads, outcome_story, sequential,
    smaller, thread_names, unexplained, unguarded,
};
