//! Reports, schedules and links as plain data, with their encodings.

pub mod course;
pub mod fix;
pub mod lines;
pub mod link;
pub mod moment;
pub mod options;
pub mod recording;
pub mod schedule;
pub mod secrets;
pub mod source;
pub mod world;
pub mod xref;

mod backtrace;
mod evidence;
mod finding;
mod report;
mod smaller;
mod story;
mod verdict;

pub use backtrace::*;
pub use evidence::*;
pub use finding::*;
pub use recording::route;
pub use report::*;
pub use smaller::*;
pub use story::*;
pub use verdict::*;
