//! Turns a diagnosis into patches, and finds the smallest that a check accepts. Nothing here runs
//! Python: whoever calls [`search`] supplies the checks.

mod candidate;
mod draft;
mod expression;
mod imports;
mod patch;
mod presenting;
mod rewrite;
mod script;
mod search;

pub use patch::{Guarding, Means, Outcomes, Patch};
pub use presenting::{as_pasted, unified_diff};
pub use rewrite::patches;
pub use search::{Accepted, Judge, Length, Trial, only_shows_order, search};
