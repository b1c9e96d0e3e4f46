//! Runs a Python script under RustPython with its threads as fibers, one step at a time, in the
//! order that a scheduler chooses.

#[macro_use]
mod state;

mod ahead;
mod between;
mod code;
mod digest;
mod disk;
mod fibers;
mod files;
mod frames;
mod hooks;
mod interpreter;
mod library;
mod mode;
mod module;
mod native;
mod objects;
mod preamble;
mod record;
mod replacements;
mod run;
mod script;
mod sources;
mod survey;
mod switching;

pub use interpreter::{Interpreter, with_interpreter};
pub use library::{SHELF, fetch_modules_with, is_bundled};
pub use photofinish_syntax::SourceError as LoadError;
pub use record::Detail;
pub use script::{Script, Suspended};
