//! The words for a read or a change that came on the wrong side of another thread's change.

use photofinish_report::Pattern;

use super::advice::{exclude, lock_class, stretch, wait_for};
use super::early::{self, is_absent, is_blank};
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
        Reordering::Early { read, missed } => early::describe(run, read, &missed, breaks),
        Reordering::Late { read, change } => late(run, read, change),
        Reordering::Swapped { first, second } => swapped(run, first, second),
    }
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
        pending: missed.pending(),
        pair: Some(Pair::new(
            new,
            "sees what",
            seen,
            format!("wrote to {}, but not the rest", run.what(new)),
        )),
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
    let (reader, changer) = (run.events[read].thread, run.events[change].thread);
    let own = run.recent(reader, read).find(|&at| run.overlap(at, read));
    let own = own.filter(|&at| run.changes(at) && run.exposed(at));
    let (here, there) = (on_line(run.line(read)), on_line(run.line(change)));
    let did = changed(run, change, what);
    let loop_variable = run.start_by(changer, reader).is_some()
        && run.source.code(run.line(change)).starts_with("for ");
    let unawaited = run.start_by(reader, changer).is_some() && !taken_down && own.is_none();
    let mut title = None;
    let (summary, advice) = match own {
        Some(own) => {
            title = Some("Overwritten");
            let lock = exclude(
                run,
                own,
                read,
                &[change],
                &stretch(run, own, "the write", read, "the read"),
            );
            let private = run.call(own).is_empty()
                && !run
                    .recent(reader, own)
                    .take(3)
                    .any(|at| run.overlap(at, own));
            (
                format!(
                    "{victim} wrote {}{}{}, but {other} {did} before {victim} read it back{here}.",
                    run.what(own),
                    bracketed(run, own),
                    on_line(run.line(own))
                ),
                match private {
                    true => format!(
                        "If each thread needs its own {what}, keep it in a local variable or a threading.local. Otherwise, {}",
                        words::mid_sentence(&lock)
                    ),
                    false => lock,
                },
            )
        }
        None if loop_variable => {
            title = Some("Shared loop variable");
            (
                format!(
                    "{victim} only reads {what} when it runs{here}, and by then the loop{there} has {}.",
                    did
                ),
                format!(
                    "Give each thread its own value of {what}: pass it with args=({what},), or bind it as a default, {what}={what}."
                ),
            )
        }
        None if unawaited => (
            format!(
                "{victim} uses {what}{here} without waiting for {other}, which changes it{there}, so it sees the change only in some runs."
            ),
            format!(
                "Make {victim} wait for {other}: {}.",
                wait_for(run, Some(changer), run.line(change), read)
            ),
        ),
        None => (
            format!("{victim} used {what}{here} after {other} had {did}{there}."),
            format!(
                "If {victim} must come first, make {other} wait: {}.",
                wait_for(run, Some(reader), run.line(read), change)
            ),
        ),
    };
    let mut keys = vec![
        Key::plain(change),
        Key::citing(read, "sees the change from", change),
    ];
    keys.extend(own.map(Key::plain));
    Diagnosis {
        pattern: (title.is_none() && (taken_down || unawaited)).then_some(Pattern::OrderViolation),
        title,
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
            "{} and {} can change {what} in either order, and the result depends on which goes first.",
            run.who(first),
            run.who(second)
        ),
        advice: Some(format!(
            "A lock does not decide the order. If it matters, {}. If not, sort the results, or give each thread its own slot.",
            wait_for(
                run,
                Some(run.events[second].thread),
                run.line(second),
                first
            )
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
