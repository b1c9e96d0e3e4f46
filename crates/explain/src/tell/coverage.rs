//! What a report's verdict is worth.

use photofinish_report::{Error, Report, Tally, Verdict};

use super::words::{self, count, number};

/// Why the engine was ended from outside, or died.
#[derive(Debug, Clone, PartialEq)]
pub enum Cut {
    /// It did not stop at this time limit, in seconds.
    Time(f64),
    Memory,
    /// With what it said as it died.
    Crash(String),
}

/// Fills in [`Report::coverage`] and [`Report::tallies`] from the verdict, the search and the
/// findings. Call it last on every report, partial ones too.
pub fn conclude(report: &mut Report) {
    report.coverage = coverage(report);
    report.tallies.clear();
    for finding in &report.findings {
        match report
            .tallies
            .iter_mut()
            .find(|tally| tally.pattern == finding.pattern)
        {
            Some(tally) => tally.runs += finding.runs,
            None => report.tallies.push(Tally {
                pattern: finding.pattern,
                runs: finding.runs,
            }),
        }
    }
    report
        .tallies
        .sort_by_key(|tally| std::cmp::Reverse(tally.runs));
}

/// The final report of an engine that did not finish, from its last partial one. Findings are kept.
pub fn cut_short(mut report: Report, cut: Cut) -> Report {
    report.search.exhaustive = false;
    let error = match cut {
        Cut::Time(limit) => {
            let limit = words::seconds(limit);
            report.search.stopped = Some(match report.search.executions {
                0 => format!(
                    "the script was still in one long operation at the time limit of {limit}"
                ),
                _ => format!("the time limit of {limit} was reached"),
            });
            None
        }
        Cut::Memory => Some(Error {
            message: "The script passed the limit of 1 GiB of memory.".into(),
            ..Error::default()
        }),
        Cut::Crash(said) => Some(Error {
            message: format!(
                "Photofinish crashed. That is its own fault, and says nothing about your script. \
                 Please report it, with the script and these details: {said}"
            ),
            internal: true,
            ..Error::default()
        }),
    };
    match error {
        Some(error) if report.findings.is_empty() => {
            report.verdict = Verdict::Error;
            report.error = Some(error);
        }
        Some(error) => report
            .notes
            .push(format!("The search ended early. {}", error.message)),
        None if report.findings.is_empty() => report.verdict = Verdict::Inconclusive,
        None => {}
    }
    conclude(&mut report);
    report
}

fn coverage(report: &Report) -> String {
    let search = &report.search;
    let runs = count(search.executions, "run");
    let because = search
        .stopped
        .as_ref()
        .map_or(String::new(), |why| format!(": {why}"));
    match (report.verdict, report.findings.first()) {
        (Verdict::Error, _) => String::new(),
        (Verdict::Safe, _) if search.executions <= 1 => {
            "Every schedule was covered. They all come to the same thing, so 1 run was enough."
                .into()
        }
        (Verdict::Safe, _) => {
            format!(
                "Every schedule was covered, in {runs}, and none fails, gets stuck or changes \
                 the output."
            )
        }
        (_, Some(finding)) => match finding.found_on {
            None => "This is a replay of one run.".into(),
            Some(run) if search.exhaustive => {
                format!(
                    "Found on run {}. Every schedule was covered, in {runs}.",
                    number(run)
                )
            }
            Some(run) if search.executions <= run => format!("Found on run {}.", number(run)),
            Some(run) => format!(
                "Found on run {} of {}.",
                number(run),
                number(search.executions)
            ),
        },
        (_, None) if search.executions == 0 => format!("No run was finished{because}."),
        (_, None) => format!("Nothing went wrong in {runs}, but that is no proof{because}."),
    }
}
