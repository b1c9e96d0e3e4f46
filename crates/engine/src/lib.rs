//! Checks and replays scripts: the one API that joins the runtime, the search and the explanations.

mod host;

use photofinish_report::Report;
use photofinish_report::options::Options;

pub use host::{Host, Timeless};

/// Searches the schedules of a script, as it was pasted.
pub fn check(_source: &str, options: &Options, _host: &mut (dyn Host + Send)) -> Report {
    Report::new(options.seed)
}

/// Reports on the one run that `schedule` names.
pub fn replay(
    _source: &str,
    _schedule: &str,
    options: &Options,
    _host: &mut (dyn Host + Send),
) -> Report {
    Report::new(options.seed)
}
