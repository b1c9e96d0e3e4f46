//! Checks and replays scripts: the one API that joins the runtime, the search and the explanations.

mod case;
mod check;
mod host;
mod named;
mod replay;
mod step;
mod stored;
mod subject;
mod turns;

use photofinish_report::Report;
use photofinish_report::options::Options;

pub use host::{Host, Timeless};
pub use step::{Stepped, choices, step};

/// Searches the schedules of a script, as it was pasted.
pub fn check(source: &str, options: &Options, host: &mut (dyn Host + Send)) -> Report {
    subject::report_on(source, options, |subject| Ok(check::check(subject, host)))
}

/// Reports on one run. `schedule` is from a report, or is pairs such as `Thread-1:read`, or turns
/// such as `turns 1x2 2x1`.
pub fn replay(
    source: &str,
    schedule: &str,
    options: &Options,
    host: &mut (dyn Host + Send),
) -> Report {
    let clock = host.clock();
    subject::report_on(source, options, |subject| {
        let began = clock();
        let mut report = replay::replay(subject, schedule)?;
        if options.seconds.is_some() {
            report.search.seconds = clock() - began;
        }
        Ok(report)
    })
}
