//! What a report's verdict is worth.

use photofinish_report::lines::Said;
use photofinish_report::world::Comparison;
use photofinish_report::{Reduction, Report, Tally, Verdict};

use super::words::{count, list, number};

const MOST_NAMED: usize = 6;

/// Fills in [`Report::coverage`] and [`Report::tallies`] from the verdict, the search and the
/// findings. Call it last on every report, partial ones too.
pub fn conclude(report: &mut Report) {
    let known = report
        .known
        .iter()
        .filter(|_| report.verdict == Verdict::Inconclusive);
    report.coverage = Vec::from_iter(known.cloned().chain([coverage(report)])).join(" ");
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

fn coverage(report: &Report) -> String {
    let search = &report.search;
    let runs = count(search.executions, "run");
    let states = count(search.states, "state");
    let wrong = match report.comparison {
        Comparison::Ignored => "fails or gets stuck",
        _ => "fails, gets stuck or changes the output",
    };
    let because = search
        .stopped
        .as_ref()
        .map_or(String::new(), |why| format!(": {why}"));
    match (report.verdict, report.findings.first()) {
        (Verdict::Error, _) => String::new(),
        (Verdict::Safe, _) if let Some(sequential) = &report.sequential => {
            let mut names: Vec<_> = sequential
                .uncalled
                .iter()
                .take(MOST_NAMED)
                .cloned()
                .collect();
            let more = sequential.uncalled.len() - names.len();
            names.extend((more > 0).then(|| format!("{more} more")));
            let uncalled = match &names[..] {
                [] => String::new(),
                names => format!(" It never calls {}.", list(names)),
            };
            format!(
                "Nothing concurrent ran. The script starts no thread or task, so this says nothing \
                 about races.{uncalled}"
            )
        }
        (Verdict::Safe, _) if let Some(line) = report.endless_loop => format!(
            "Every schedule was covered. The loop on line {} runs until the script is stopped, and \
             nothing fails or gets stuck in any of the {states} at which the order matters.",
 Said(line)
        ),
        (Verdict::Safe, _) if search.reduction == Some(Reduction::States) => format!(
            "Every schedule was covered, by visiting all {states} at which the order matters. None {wrong}."
        ),
        (Verdict::Safe, _) if search.reduction == Some(Reduction::Commuting) => {
            "Every schedule was covered. No thread can tell which went first, so they all end as the \
             one that was run in full did."
                .into()
        }
        (Verdict::Safe, _) if search.executions <= 1 => {
            "Every schedule was covered. They all come to the same thing, so 1 run was enough."
                .into()
        }
        (Verdict::Safe, _) => {
            format!(
                "Every schedule was covered, in {runs}, and none {wrong}."
            )
        }
        (_, Some(finding)) => match finding.found_on {
            None => "This is a replay of one run.".into(),
            Some(run) if search.exhaustive => format!(
                "Found on run {}. Every schedule was covered, in {}.",
                number(run),
                if search.reduction == Some(Reduction::States) { states } else { runs }
            ),
            Some(run) if search.executions <= run => format!("Found on run {}.", number(run)),
            Some(run) => format!(
                "Found on run {} of {}.",
                number(run),
                number(search.executions)
            ),
        },
        (_, None) if search.executions == 0 => format!("No run was finished{because}."),
        (_, None) if search.states > 0 => {
            format!("Nothing went wrong in {runs} and {states}, but that is no proof{because}.")
        }
        (_, None) => format!("Nothing went wrong in {runs}, but that is no proof{because}."),
    }
}
