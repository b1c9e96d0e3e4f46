//! Strategies that choose which thread goes next, for any [`Program`]. Nothing here knows what
//! language the program is in, or puts anything into words.
//!
//! Each folder uses only those before it: `running`, `causality`, `strategies`, `states`, `findings`,
//! `results`. [`Search`] joins them, and [`ValueSets`] has one of those for each set of random values.

mod causality;
mod findings;
mod results;
mod running;
mod search;
mod states;
mod strategies;
mod value_sets;

pub use findings::goal::Goal;
pub use findings::passing::{Passing, closest_passing};
pub use findings::shrink::{Shrunk, shrink};
pub use findings::symptom::Symptom;
pub use findings::yielding::happens_at_yield_points;
pub use photofinish_program::*;
pub use results::tally::{Bug, Group, Results};
pub use running::policy::Guide;
pub use running::replay::Replay;
pub use running::runner::{Deadline, Runner};
pub use running::trace::{Stint, Switch};
pub use running::witness::Witness;
pub use search::{Config, HARD_STEP_LIMIT, Reduction, SUSPICION_FLOOR, Search};
pub use states::is_livelock;
pub use strategies::bounded::Enumeration;
pub use strategies::explorer::Strategy;
pub use strategies::hold_ups::SEARCHED_DEADLINES;
pub use strategies::sample::random::SamplerSeed;
pub use strategies::unproved::Unproved;
pub use value_sets::{Found, ValueSets};
