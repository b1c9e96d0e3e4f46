//! The words for a read or a change that came on the wrong side of another thread's change.

use photofinish_report::Pattern;

use super::advice::{exclude, lock_class};
use super::reordering::{Missed, Reordering};
use crate::diagnosis::{Diagnosis, Key, Pair};
use crate::phrases::{bracketed, changed};
use crate::run::Run;
use crate::words::{self, on_line};

pub fn describe(run: &Run<'_>, found: Reordering, breaks: bool) -> Diagnosis {
    match found {
        Reordering::Torn {
            old,
            missed,
            new,
            seen,
        } => torn(run, old, &missed, new, seen),
        Reordering::Early { read, missed } => early(run, read, &missed, breaks),
        Reordering::Late { read, change } => late(run, read, change),
        Reordering::Swapped { first, second } => swapped(run, first, second),
    }
}

/// The read found nothing there at all.
pub fn is_absent(run: &Run<'_>, at: usize) -> bool {
    run.events[at].raised || run.events[at].value.as_deref() == Some("None")
}

/// The value is what things hold before they are set up, or after they are taken down.
fn is_blank(run: &Run<'_>, at: usize) -> bool {
    let blanks = [
        "0",
        "0.0",
        "False",
        "''",
        "[]",
        "{}",
        "()",
        "set()",
        "deque([])",
    ];
    is_absent(run, at)
        || run.events[at]
            .value
            .as_deref()
            .is_none_or(|value| blanks.contains(&value))
}

fn torn(run: &Run<'_>, old: usize, missed: &Missed, new: usize, seen: usize) -> Diagnosis {
    let (victim, other) = (run.who(old), run.who(seen));
    let (first, last) = (old.min(new), old.max(new));
    let reads = words::lines([run.line(first), run.line(last)]);
    let writes = words::lines([run.line(seen), missed.line]);
    let mut keys = vec![Key::plain(seen), Key::citing(new, "new, from", seen)];
    keys.push(Key::noted(
        old,
        format!("old: {other} changes it{}", on_line(missed.line)),
    ));
    keys.extend(missed.at.map(Key::plain));
    let others: Vec<usize> = [seen].into_iter().chain(missed.at).collect();
    let unlocked = [first, seen]
        .iter()
        .all(|&at| run.locks.held(run.events[at].thread, at).next().is_none());
    Diagnosis {
        pattern: Some(Pattern::TornRead),
        variable: Some(run.what(old).into()),
        summary: format!(
            "{victim} saw only part of {other}'s update: the new {}{} together with the old {}{}.",
            run.what(new),
            bracketed(run, new),
            run.what(old),
            bracketed(run, old)
        ),
        advice: Some(match unlocked {
            true => format!(
                "Hold one {} across the reads on {reads}, and across the update on {writes}.",
                lock_class(run, old)
            ),
            false => exclude(
                run,
                first,
                last,
                &others,
                &format!("across both the reads on {reads} and the update on {writes}"),
            ),
        }),
        keys,
        pair: Some(Pair::new(
            new,
            "sees what",
            seen,
            format!("wrote to {}, but not the rest", run.what(new)),
        )),
        ..Diagnosis::default()
    }
}

fn early(run: &Run<'_>, read: usize, missed: &Missed, breaks: bool) -> Diagnosis {
    let (victim, what) = (run.who(read), run.what(read));
    let other = missed
        .thread
        .map_or(missed.who.as_str(), |thread| run.name(thread));
    let (here, there) = (on_line(run.line(read)), on_line(missed.line));
    let object = if missed.what == what {
        "it"
    } else {
        &missed.what
    };
    let verb = if missed.assigns && is_blank(run, read) {
        "set"
    } else {
        "changed"
    };
    let mut keys = vec![Key::noted(
        read,
        format!("too early: {other} has not {verb} {object} yet"),
    )];
    keys.extend(missed.at.map(Key::plain));

    let starts_it = |&at: &usize| {
        run.events[at].op == photofinish_report::recording::Op::Start(run.events[read].thread)
            && run.line(at) > 0
    };
    let start = missed
        .thread
        .and_then(|thread| run.events_of(thread).iter().copied().find(starts_it));
    let advice = match start {
        Some(start) if !run.events[start].library => {
            keys.push(Key::plain(start));
            format!(
                "Set up {}{there} before starting {victim}{}.",
                missed.what,
                on_line(run.line(start))
            )
        }
        _ => format!(
            "Make {victim} wait for it: {}.",
            ordering(run, read, missed.line, run.line(read))
        ),
    };
    Diagnosis {
        pattern: (breaks || is_blank(run, read)).then_some(Pattern::OrderViolation),
        variable: Some(what.into()),
        summary: format!(
            "{victim} used {what}{}{here} before {other} had {verb} {object}{there}.",
            bracketed(run, read)
        ),
        advice: Some(advice),
        keys,
        pair: missed.at.map(|change| {
            Pair::new(
                change,
                "comes too late for",
                read,
                format!("to see it in {what}"),
            )
        }),
        ..Diagnosis::default()
    }
}

fn late(run: &Run<'_>, read: usize, change: usize) -> Diagnosis {
    let (victim, other, what) = (run.who(read), run.who(change), run.what(read));
    let removes = matches!(
        run.call(change),
        "del" | "clear" | "close" | "remove" | "discard"
    ) || run.call(change).starts_with("pop");
    let taken_down = removes
        || is_absent(run, read)
        || run.events[change].value.is_some() && is_blank(run, change);
    let own = run
        .between(run.events[read].thread, 0, read)
        .iter()
        .rev()
        .take(50)
        .copied();
    let own = own
        .into_iter()
        .find(|&at| run.overlap(at, read))
        .filter(|&at| run.changes(at) && run.exposed(at));
    let did = changed(run, change, what);
    let (summary, advice) = match own {
        Some(own) => (
            format!(
                "{victim} wrote {what}{}{}, but {other} {did} before {victim} read it back{}.",
                bracketed(run, own),
                on_line(run.line(own)),
                on_line(run.line(read))
            ),
            format!(
                "If each thread needs its own {what}, keep it in a local variable or a threading.local. Otherwise: {}",
                exclude(
                    run,
                    own,
                    read,
                    &[change],
                    &super::advice::stretch(run, own, "the write", read, "the read")
                )
            ),
        ),
        None => (
            format!(
                "{victim} used {what}{} after {other} had {did}{}.",
                on_line(run.line(read)),
                on_line(run.line(change))
            ),
            format!(
                "If {victim} must come first, make {other} wait: {}.",
                ordering(run, read, run.line(read), run.line(change))
            ),
        ),
    };
    let mut keys = vec![
        Key::plain(change),
        Key::citing(read, "sees the change from", change),
    ];
    keys.extend(own.map(Key::plain));
    Diagnosis {
        pattern: taken_down.then_some(Pattern::OrderViolation),
        variable: Some(what.into()),
        summary,
        advice: Some(advice),
        keys,
        pair: Some(Pair::new(
            read,
            "sees what",
            change,
            format!("did to {what}"),
        )),
        ..Diagnosis::default()
    }
}

fn swapped(run: &Run<'_>, first: usize, second: usize) -> Diagnosis {
    let what = run.what(second);
    Diagnosis {
        variable: Some(what.into()),
        summary: format!(
            "The result depends on which of {} and {} changes {what} first, and nothing decides that.",
            run.who(first),
            run.who(second)
        ),
        advice: Some(format!(
            "If the order matters, fix it: {}. If it does not, make the result independent of it, as by sorting.",
            ordering(run, second, run.line(second), run.line(first))
        )),
        keys: vec![
            Key::plain(first),
            Key::citing(second, "could as well have come before", first),
        ],
        pair: Some(Pair::new(
            second,
            "follows",
            first,
            format!("in changing {what}"),
        )),
        ..Diagnosis::default()
    }
}

/// How to make line `first` run before line `second`.
fn ordering(run: &Run<'_>, at: usize, first: u32, second: u32) -> String {
    let is_task = run.thread(run.events[at].thread).is_task;
    let (event, join) = if is_task {
        ("an asyncio.Event", "await the task")
    } else {
        ("a threading.Event", "join the thread")
    };
    if first == second || first == 0 || second == 0 {
        return format!("{join} that must go first before starting the other");
    }
    format!("set {event} after line {first} and wait for it before line {second}, or {join} first")
}
