//! The closest passing run beside the failing one.

use photofinish_report::recording::{Call, Op, ValueKind};
use photofinish_report::{Diff, DiffCell, DiffRow, Story};
use rustc_hash::FxHashSet;

use super::access::access;
use crate::tell::named::Named;
use crate::tell::words;

const ROWS_BEFORE: usize = 3;
const ROWS_AFTER: usize = 10;

/// The caller fills in the schedule, and how each run ended.
pub fn diff(failing: &Named<'_>, passing: &Named<'_>, story: &Story) -> Diff {
    let accesses = story.steps.iter().flat_map(|step| &step.accesses);
    let told: FxHashSet<&str> = accesses
        .filter_map(|access| access.target.as_deref())
        .collect();
    let relevant = |run: &Named<'_>| -> Vec<usize> {
        let first_start = run
            .events
            .iter()
            .position(|event| matches!(event.op, Op::Start(_)))
            .unwrap_or(0);
        let shown = |&at: &usize| match run.events[at].op {
            Op::Start(_) | Op::Join(_) | Op::Begin | Op::End => false,
            Op::Print => true,
            _ => {
                told.contains(run.what(at))
                    && (run.contended(at)
                        || run.changes(at)
                        || !run.is_data(at)
                        || is_about(story, run.what(at), run.line(at))
                            && !run.value_kind(at).is_some_and(ValueKind::is_opaque))
                    && !(matches!(run.events[at].op, Op::Acquire | Op::Release)
                        && run.calls(at, Call::Wait))
            }
        };
        (first_start..run.events.len()).filter(shown).collect()
    };
    let (bad, good) = (relevant(failing), relevant(passing));
    let alike = |&(&bad, &good): &(&usize, &usize)| {
        let (one, other) = (&failing.events[bad], &passing.events[good]);
        (failing.who(bad), one.span, one.op) == (passing.who(good), other.span, other.op)
    };
    let common = bad.iter().zip(&good).take_while(alike).count();
    let end = bad.len().max(good.len()).min(common + ROWS_AFTER);
    let row = |index: usize| DiffRow {
        passing: good.get(index).map(|&at| cell(passing, at, failing)),
        failing: bad.get(index).map(|&at| cell(failing, at, passing)),
        decisive: index == common,
    };
    let mut rows: Vec<DiffRow> = (common.saturating_sub(ROWS_BEFORE)..end).map(row).collect();
    let rest = |events: &[usize]| {
        let more = events.len().checked_sub(end).filter(|&more| more > 0)?;
        Some(DiffCell {
            op: photofinish_report::Op::Fold,
            text: words::count(more, "more step"),
            ..DiffCell::default()
        })
    };
    if bad.len().max(good.len()) > end {
        rows.push(DiffRow {
            passing: rest(&good),
            failing: rest(&bad),
            decisive: false,
        });
    }
    let next = |run: &Named<'_>, at: Option<&usize>| match at {
        Some(&at) => format!("{} goes next{}", run.who(at), words::on_line(run.line(at))),
        None => "nothing more happens to this state".into(),
    };
    let summary = match (good.get(common), bad.get(common)) {
        (None, None) => "The two runs take these steps in the same order.".into(),
        (good, bad) => format!(
            "In the other run, {}. In this one, {}.",
            next(passing, good),
            next(failing, bad)
        ),
    };
    Diff {
        summary,
        rows,
        ..Diff::default()
    }
}

fn is_about(story: &Story, name: &str, line: u32) -> bool {
    story
        .steps
        .iter()
        .any(|step| step.line == line && step.target.as_deref() == Some(name))
}

fn cell(run: &Named<'_>, at: usize, other: &Named<'_>) -> DiffCell {
    let access = access(run, at);
    let twin = run.twin_in(other, at).map(|twin| &other.events[twin]);
    let event = &run.events[at];
    let unrecorded =
        |twin: &photofinish_report::recording::Event| twin.value.is_some() != event.value.is_some();
    DiffCell {
        file: None,
        thread: run.who(at).into(),
        line: run.line(at),
        span: access.span,
        op: access.op,
        text: access.text,
        differs: twin.is_none_or(|twin| {
            twin.raised != event.raised || twin.value != event.value && !unrecorded(twin)
        }),
    }
}
