//! Checks a script, and tries a smaller size of one that is too large.

use photofinish_explain as explain;
use photofinish_protocol::Reply;
use photofinish_report::options::{Options, Strategy};
use photofinish_report::{Report, Smaller, Verdict};
use photofinish_search::{Limit, Unproved};
use photofinish_syntax::smaller_sizes;

use crate::effort::Effort;
use crate::host::{Host, Quiet};
use crate::loaded::report_on;
use crate::searching::search;

/// The limits for one smaller size. They fit in the time that a supervisor allows past the search's.
const TRIAL_SECONDS: f64 = 0.3;
const TRIAL_RUNS: u64 = 2_000;

/// Searches the schedules of a script, as it was pasted.
pub fn check(source: &str, options: &Options, host: &mut (dyn Host + Send)) -> Report {
    let mut too_large = None;
    let mut report = report_on(source, options, |loaded| {
        let mut effort = Effort::resumed(loaded).unwrap_or_else(|| Effort::new(loaded));
        let (report, _) = search(loaded, &mut effort, host);
        too_large = is_too_large(&effort, &report, options).then(|| loaded.source.to_owned());
        if report.search.can_go_on {
            effort.pause(loaded, report.search.seconds);
        }
        Ok(report)
    });
    if let Some(source) = too_large {
        host.send(Reply::Fallback(report.clone().into()));
        report.smaller = smaller(&source, options, host);
        if report.smaller.is_none() && !has_ending(&report) {
            let note = "No run finished. Give the script less to do: a race that takes millions of \
                        turns to show on a real machine needs one or two here.";
            report.notes.push(note.into());
        }
    }
    report
}

/// Whether some run finished, or none is meant to.
fn has_ending(report: &Report) -> bool {
    !report.outcomes.is_empty() || report.endless_loop.is_some()
}

fn is_too_large(effort: &Effort, report: &Report, options: &Options) -> bool {
    use Unproved::{BacksOff, NeverEnds, TooLarge, Unfinished};
    let reason = effort.search.unproved();
    report.verdict == Verdict::Inconclusive
        && (options.strategy, options.share) == (Strategy::Auto, 0)
        && options
            .seconds
            .is_none_or(|limit| !report.search.can_go_on || report.search.seconds >= limit)
        && matches!(
            reason,
            Some(Unfinished | TooLarge | NeverEnds | BacksOff | Unproved::Limit(Limit::Steps))
        )
}

/// The mildest way to make it smaller that settles it, or else the most drastic.
fn smaller(source: &str, options: &Options, host: &dyn Host) -> Option<Smaller> {
    let options = Options {
        seconds: options.seconds.map(|_| TRIAL_SECONDS),
        executions: Some(
            options
                .executions
                .map_or(TRIAL_RUNS, |limit| limit.min(TRIAL_RUNS)),
        ),
        all: false,
        ..options.clone()
    };
    let mut quiet = Quiet(host.clock());
    let mut unsettled = None;
    for edits in smaller_sizes(source) {
        let untried = explain::smaller(edits, Verdict::Inconclusive);
        let trial = report_on(&untried.apply(source)?, &options, |loaded| {
            Ok(search(loaded, &mut Effort::new(loaded), &mut quiet).0)
        });
        // If no order passes, the edit has more likely broken it.
        let is_race = trial
            .findings
            .first()
            .is_some_and(|found| found.diff.is_some());
        match trial.verdict {
            Verdict::Inconclusive if trial.search.can_go_on && has_ending(&trial) => {
                unsettled = Some(untried);
            }
            verdict if is_race || (verdict == Verdict::Safe && trial.sequential.is_none()) => {
                return Some(explain::smaller(untried.edits, verdict));
            }
            _ => {}
        }
    }
    unsettled
}
