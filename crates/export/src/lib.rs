//! Writes a run as one Python file that forces it on CPython. Nothing here runs Python.
//!
//! The file has the explanation, the script, the schedule as data, and last the *harness* that
//! follows it, which is the files of `python/harness` joined.

mod charted;
mod file;
mod harness;
mod imported;
mod literal;
mod plan;
mod stand_ins;
mod words;

pub use charted::Charted;
pub use file::{Ending, Export, write};
