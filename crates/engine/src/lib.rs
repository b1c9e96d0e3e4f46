//! Checks, replays and fixes scripts: the one API that joins the runtime, the search and the explanations.

mod assumes;
mod behind_order;
mod case;
mod check;
mod compare;
mod cut_short;
mod doubts;
mod effort;
mod experiment;
mod export;
mod fix;
mod harness;
mod hint;
mod host;
mod loaded;
mod notes;
mod one_run;
mod replay;
mod reporter;
mod schedules;
mod searching;
mod serve;
mod spread;
mod step;

pub use check::check;
pub use compare::shortfall;
pub use export::export;
pub use fix::fix;
pub use hint::hint;
pub use host::{Host, Timeless};
pub use loaded::start_interpreter;
pub use photofinish_runtime::{SHELF, fetch_modules_with, is_bundled};
pub use replay::replay;
pub use serve::serve;
pub use step::{Stepped, choices, step};
