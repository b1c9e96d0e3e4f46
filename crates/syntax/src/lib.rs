//! From pasted text to bytecode that reports its steps. Nothing here runs Python.

mod assertions;
mod compile;
pub mod imports;
mod instrument;
pub mod markers;
pub mod mentions;
mod nesting;
pub mod paste;
mod positions;
mod refrains;
pub mod scopes;
pub mod site;
mod sizes;
mod source;
mod uncalled;
mod updates;
pub mod xref;

pub use assertions::assertions;
pub use compile::{Compiled, Origin, compile, compile_in_pieces};
pub use nesting::check_nesting;
pub use refrains::{Refrain, refrains};
pub use sizes::{smaller_sizes, with_few_turns};
pub use source::source_facts;
pub use uncalled::uncalled;
pub use updates::shown_updates;

/// Why a script cannot be run.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct SourceError {
    pub message: String,
    /// From 1.
    pub line: Option<u32>,
    /// In characters, from 0.
    pub column: Option<u32>,
}
