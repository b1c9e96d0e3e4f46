//! Strategies that choose which thread goes next. Nothing here knows about Python.

mod access;
mod program;
mod threads;

pub use access::{Access, Gate, ObjectId, Part};
pub use program::*;
pub use threads::{ThreadId, Threads};
