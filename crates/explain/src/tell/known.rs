//! What a search that is no proof has still established, and what would allow a proof.

use std::collections::BTreeSet;

use photofinish_report::recording::{Recording, SyncKind};
use photofinish_report::source::Source;
use photofinish_report::{Guard, Report, Resizing, Smaller, Verdict};

use super::words;
use crate::diagnose::{Timeline, lock_order};

const MOST_NAMED: usize = 4;

/// For [`Report::known`], once the report has its guards from this recording.
pub fn known(source: &Source, recording: &Recording, report: &Report) -> Vec<String> {
    let run = &Timeline::new(source, recording);
    let sharing = (recording.threads.len() > 1).then(|| sharing(run, &report.guards));
    let preemptions = report.search.preemptions.map(|most| match most {
        0 => "Every schedule in which no thread is interrupted was run.".into(),
        _ => format!(
            "Every schedule with at most {} of a thread was run.",
            words::count(most, "interruption")
        ),
    });
    [sharing, nesting(run), preemptions]
        .into_iter()
        .flatten()
        .collect()
}

/// The locks, queues and the like that more than one thread used.
fn meeting_places<'a>(run: &Timeline<'a>) -> BTreeSet<&'a str> {
    let is_one = |at| {
        use SyncKind::{Barrier, Condition, Event, Lock, Queue, RLock, Semaphore};
        let mut kinds = [Barrier, Condition, Event, Lock, Queue, RLock, Semaphore].into_iter();
        run.contended(at) && run.is_named(at) && kinds.any(|kind| run.is_on(at, kind))
    };
    let events = (0..run.events.len()).filter(|&at| is_one(at));
    events
        .filter_map(|at| Some(run.place_of(at)?.name.as_str()))
        .collect()
}

fn sharing(run: &Timeline<'_>, guards: &[Guard]) -> String {
    let actor = words::actor(run.usual_flavour());
    let unguarded = guards.iter().filter(|guard| guard.unguarded);
    let names: Vec<_> = unguarded
        .take(MOST_NAMED)
        .map(|guard| &guard.variable)
        .collect();
    match (guards, &names[..]) {
        ([], _) => match Vec::from_iter(meeting_places(run)) {
            none if none.is_empty() => {
                format!("As far as was seen, the {actor}s share nothing that changes.")
            }
            few if few.len() <= MOST_NAMED => format!(
                "As far as was seen, the {actor}s share only {}.",
                words::list(few)
            ),
            _ => format!("As far as was seen, the {actor}s share only locks, queues and the like."),
        },
        ([only], []) => format!("{} {}.", only.variable, only.protection),
        (_, []) => format!("Each variable that the {actor}s were seen to share has a guard."),
        _ => format!("No one lock guards {}.", words::list(names)),
    }
}

fn nesting(run: &Timeline<'_>) -> Option<String> {
    let Some(order) = lock_order(run) else {
        return Some("Locks were taken inside one another in more than one order.".into());
    };
    let names: Vec<_> = order
        .iter()
        .map(|&lock| run.place(lock).name.as_str())
        .collect();
    match names.len() {
        0 => None,
        1..=MOST_NAMED => Some(format!(
            "Locks were seen to nest in one order: {}.",
            names.join(", then ")
        )),
        _ => Some("Locks were seen to nest in one order.".into()),
    }
}

/// `verdict` is that of the script with these edits.
pub fn smaller(edits: Vec<Resizing>, verdict: Verdict) -> Smaller {
    let each = |edit: &Resizing| {
        format!(
            "{} to {}{}",
            edit.from,
            edit.to,
            words::on_line(edit.span.line)
        )
    };
    let change = words::list(edits.iter().map(each));
    let result = match verdict {
        Verdict::Safe => "That smaller script is proved, which is no proof of this one.",
        Verdict::Inconclusive => "That smaller script is more likely to be proved.",
        _ => "That smaller script goes wrong in some orders, and this one may do the same.",
    };
    Smaller {
        advice: format!("Change {change}. {result}"),
        edits,
        verdict,
        change,
    }
}
