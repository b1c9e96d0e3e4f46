//! Draws conclusions from a recording: what went wrong, which events show it, and what to change.
//!
//! Every conclusion is typed, and rests on typed facts. Nothing here words a sentence, or looks
//! inside the text of a value, a name or a line of the script. Events are known by their position
//! in the recording.

pub mod cause;
pub mod clues;
pub mod experiment;
pub mod remedy;

mod case;
mod crash;
mod diagnosis;
mod input;
mod leftovers;
mod nesting;
mod operands;
mod origin;
mod output;
mod prescribe;
mod protection;
mod race;
mod remarks;
mod site;
mod stuck;
mod symptom;
mod timeline;
mod twins;

pub use diagnosis::{Clash, Diagnosis, Key, Note, Pair, Remark};
pub use input::{Effect, Facts, Input, Overlap, Passing};
pub(crate) use output::races_on_time;
pub use site::{Party, Site};
pub use symptom::diagnose;

pub(crate) use case::Case;
pub(crate) use nesting::lock_order;
pub(crate) use operands::operands;
pub(crate) use origin::{innermost_frame, origin};
pub(crate) use output::{outcome, surplus};
pub(crate) use protection::{Protected, Protection, protections};
pub(crate) use stuck::{Reason, Stuck, waiting};
pub(crate) use symptom::diagnose_case;
pub(crate) use timeline::{Timeline, extent};
