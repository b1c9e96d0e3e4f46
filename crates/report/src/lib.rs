//! Reports, schedules and links as plain data, with their encodings.

pub mod recording;
pub mod link;
pub mod options;
pub mod schedule;

mod backtrace;
mod finding;
mod report;
mod story;

pub use backtrace::*;
pub use finding::*;
pub use report::*;
pub use story::*;
