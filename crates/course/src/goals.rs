//! What a report shows of a goal.

use photofinish_report::course::Goal;
use photofinish_report::{Finding, Report, Verdict};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Standing {
    Met,
    /// The verdict says why.
    Unmet,
    /// The verdict is the one that was asked for, but this sentence says why it does not count.
    Refused(String),
    /// It is met unless the script's [conduct](crate::Conduct) falls short.
    Proved,
}

/// `report` is on the run that was steered, for [`Goal::Break`], and otherwise on a search.
pub fn standing(goal: Goal, report: &Report, is_starting_script: bool) -> Standing {
    let mut bugs = report.findings.iter().filter(|it| !it.orderly).peekable();
    let lost = report.guards.iter().find(|it| it.loses_update);
    // `assert False` goes wrong too.
    let is_race = |bug: &Finding| bug.diff.is_some() || bug.pattern.is_some();
    match goal {
        Goal::Prove if report.verdict != Verdict::Safe => Standing::Unmet,
        Goal::Prove if let Some(lost) = lost => Standing::Refused(format!(
            "That is safe, but only as nothing notices that an update of {} can be lost.",
            lost.variable
        )),
        Goal::Prove => Standing::Proved,
        _ if bugs.peek().is_none() => Standing::Unmet,
        Goal::Break if is_starting_script => Standing::Met,
        _ if bugs.any(is_race) => Standing::Met,
        _ => Standing::Refused("That goes wrong, but not because of the threads' order.".into()),
    }
}
