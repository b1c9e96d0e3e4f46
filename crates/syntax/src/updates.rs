//! The updates whose loss would show, for a run that is too long to tell by its output.

use photofinish_report::recording::{Part, Path};
use photofinish_report::source::{Form, Source, Statement, StatementKind};

/// How many statements back the read of an update may be.
const REACH: usize = 12;

/// The lines that work out a variable's new value from its old, where the script also prints, tests
/// or returns that variable. Variables go by their last names, so `self.total` is `bank.total`.
pub fn shown_updates(source: &Source) -> Vec<u32> {
    let all = &source.statements;
    let is_shown = |name: &str| {
        let shows =
            |it: &&Statement| matches!(it.kind, StatementKind::Other | StatementKind::Condition);
        all.iter().filter(shows).any(|it| mentions(it, name) > 0)
    };
    let updates = all.iter().enumerate().filter(|&(at, statement)| {
        let Some(name) = target(statement) else {
            return false;
        };
        let feeds = |earlier: &Statement| {
            mentions(earlier, name) > 0
                && (earlier.local_targets.iter()).any(|local| statement.inputs.contains(local))
        };
        let is_update = match statement.kind {
            StatementKind::Update => true,
            StatementKind::Assignment => {
                mentions(statement, name) > 1 || all[at.saturating_sub(REACH)..at].iter().any(feeds)
            }
            _ => false,
        };
        is_update && is_shown(name)
    });
    updates.map(|(_, statement)| statement.span.line).collect()
}

fn names(statement: &Statement) -> impl Iterator<Item = ((u32, u32), &str)> {
    statement
        .expressions
        .iter()
        .filter_map(|it| match &it.form {
            Form::Name(path) => Some((it.span.start(), last_name(path))),
            _ => None,
        })
}

fn last_name(path: &Path) -> &str {
    match path.parts.last() {
        Some(Part::Attribute(name)) => name,
        _ => &path.root,
    }
}

fn target(statement: &Statement) -> Option<&str> {
    names(statement).min().map(|(_, name)| name)
}

fn mentions(statement: &Statement, name: &str) -> usize {
    names(statement).filter(|&(_, it)| it == name).count()
}
