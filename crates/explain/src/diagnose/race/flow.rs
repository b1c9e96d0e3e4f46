//! What a thread did with a value that it read. Local variables leave no events, so this is judged
//! from the statements of the innermost call that both events are in.
//!
//! A variable is *tainted* if the read's statement assigns it, or a later statement that mentions a
//! tainted one does. Statements are taken in the order they are written, whether or not they ran,
//! so the answer only chooses between names for a race. It never decides that there is one.
//!
//! ```python
//! seen = counter      # the read: taints seen
//! bigger = seen + 1   # taints bigger
//! counter = bigger    # the later event: its input is tainted, so the read feeds it
//! ```

use photofinish_report::recording::Call;
use photofinish_report::source::{Statement, StatementKind};

use crate::diagnose::timeline::Timeline;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    /// It decided whether the later event happens.
    Tests,
    /// The later event uses it.
    Feeds,
    Unrelated,
    /// The two are in separate calls, or the line is not the script's.
    Unknown,
}

/// How far back a function's text is followed.
const MOST_LINES: u32 = 60;

pub fn flow(run: &Timeline<'_>, read: usize, later: usize) -> Flow {
    let event = &run.events[read];
    let is_test = event.tested && !event.library;
    // In `size = "big" if items else "small"`, the test only chooses a value.
    let own = run.source.statement(run.first_line(run.line(read)));
    if is_test && own.is_none_or(|it| it.kind != StatementKind::Assignment) {
        return Flow::Tests;
    }
    let asks = event.tested
        || event.raised
        || matches!(run.call(read), Some(Call::In | Call::Get | Call::HasAttr));
    let tests_if = |tests: bool, otherwise: Flow| if tests { Flow::Tests } else { otherwise };
    let (from, to) = match run.common_calls(read, later).pop() {
        Some((from, to)) if from.library.is_some() => {
            return tests_if(from.span.line != to.span.line && asks, Flow::Feeds);
        }
        Some((from, to)) => (run.first_line(from.span.line), run.first_line(to.span.line)),
        None => (run.line(read), run.line(later)),
    };
    if to.abs_diff(from) > MOST_LINES {
        return tests_if(event.raised, Flow::Unknown);
    }
    let nothing = Statement::default();
    let statement = |line: u32| run.source.statement(line).unwrap_or(&nothing);
    let (first, last) = (statement(from), statement(to));
    if first.span == last.span {
        // A lookup that misses, and stores what it then makes, is a cache.
        let stores = !run.is_data(later)
            || run.events[later].span == event.span && first.kind != StatementKind::Update;
        let decides = asks && (stores || first.targets.is_empty()) && !run.calls(read, Call::Get);
        return tests_if(decides || is_test, Flow::Feeds);
    }
    if first.kind == StatementKind::Condition || event.raised {
        return Flow::Tests;
    }
    if to < from {
        return Flow::Unknown;
    }
    let between = first.span.end_line.max(from) + 1..=last.span.line.saturating_sub(1);
    follow(first, run.source.statements_on(between), last)
}

fn follow(first: &Statement, between: &[Statement], last: &Statement) -> Flow {
    let mentions = |statement: &Statement, names: &[&String]| {
        statement
            .variables()
            .any(|(own, _)| names.iter().any(|name| *name == own))
    };
    let mut tainted: Vec<&String> = first.targets.iter().collect();
    let mut tested = false;
    for statement in between {
        if mentions(statement, &tainted) {
            tested |= statement.kind == StatementKind::Condition;
            tainted.extend(&statement.targets);
        }
    }
    if last.inputs.iter().any(|name| tainted.contains(&name)) {
        Flow::Feeds
    } else if tested {
        Flow::Tests
    } else if mentions(last, &tainted) {
        Flow::Feeds
    } else {
        Flow::Unrelated
    }
}
