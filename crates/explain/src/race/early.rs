//! The words for a read that came before the change that it should have seen.

use photofinish_report::Pattern;
use photofinish_report::recording::{Op, ThreadIndex};

use super::advice::{exclude, wait_for};
use super::interrupted::made_twice;
use super::reordering::Missed;
use crate::diagnosis::{Diagnosis, Key, Pair};
use crate::phrases::{bracketed, is_empty};
use crate::run::Run;
use crate::words::{self, on_line};

/// The read found nothing there at all.
pub fn is_absent(run: &Run<'_>, at: usize) -> bool {
    run.events[at].raised
        || run.found_nothing(at)
        || run.events[at].value.as_deref() == Some("None")
}

/// The value is what things hold before they are set up, or after they are taken down.
pub fn is_blank(run: &Run<'_>, at: usize) -> bool {
    let blank = |value| is_empty(value) || ["0", "0.0", "False", "''"].contains(&value);
    is_absent(run, at) || run.events[at].value.as_deref().is_none_or(blank)
}

pub fn describe(run: &Run<'_>, read: usize, missed: &Missed, breaks: bool) -> Diagnosis {
    let special =
        both_missed(run, read, missed).or_else(|| replaced(run, read, missed).filter(|_| breaks));
    special.unwrap_or_else(|| too_early(run, read, missed, breaks))
}

/// The other thread had made the same lookup, and was still making the value.
fn both_missed(run: &Run<'_>, read: usize, missed: &Missed) -> Option<Diagnosis> {
    let same = |&at: &usize| {
        run.events[at].span == run.events[read].span && run.overlap(at, read) && run.reads(at)
    };
    let theirs = run
        .recent(missed.thread?, missed.at.unwrap_or(read))
        .find(same)?;
    let own = run
        .between(run.events[read].thread, read, usize::MAX)
        .iter()
        .copied();
    let own = own
        .take(200)
        .find(|&at| run.changes(at) && run.overlap(at, read));
    let stores: Vec<usize> = missed.at.into_iter().chain(own).collect();
    // A check that leads to no store of its own is only a use.
    let makes = own.is_some() || run.events[read].tested;
    (makes && is_absent(run, read) && is_absent(run, theirs))
        .then(|| made_twice(run, [theirs, read], &stores, missed.line))
}

/// The victim acted on an object just before the other thread put a new one in its place.
fn replaced(run: &Run<'_>, read: usize, missed: &Missed) -> Option<Diagnosis> {
    let (victim, what) = (run.who(read), run.what(read));
    let change = missed
        .at
        .filter(|_| missed.assigns && !is_blank(run, read))?;
    let after = run
        .between(run.events[read].thread, read + 1, usize::MAX)
        .iter()
        .copied();
    let act = after
        .take_while(|&at| run.line(at) == run.line(read))
        .find(|&at| run.changes(at) && run.what(at).starts_with(&format!("{what}.")))?;
    let (here, there) = (on_line(run.line(read)), on_line(missed.line));
    let around = format!("around {}", words::lines([run.line(read)]));
    Some(Diagnosis {
        pattern: Some(Pattern::StaleRead),
        variable: Some(what.into()),
        summary: format!(
            "{victim} acted on the old {what}{here}, just before {} put a new one there{there}, which was left untouched.",
            run.who(change)
        ),
        advice: Some(format!(
            "Set a flag{here} that is checked before line {} makes a new one. {}",
            missed.line,
            exclude(run, read, act, &[change], &around)
        )),
        keys: vec![
            Key::plain(read),
            Key::plain(act),
            Key::citing(change, "a new one, untouched by", act),
        ],
        pair: Some(Pair::new(
            change,
            "replaces what",
            read,
            format!("read from {what}"),
        )),
        ..Diagnosis::default()
    })
}

fn too_early(run: &Run<'_>, read: usize, missed: &Missed, breaks: bool) -> Diagnosis {
    let (victim, what) = (run.who(read), run.what(read));
    let other = missed
        .thread
        .map_or(missed.who.as_str(), |thread| run.name(thread));
    let (here, there) = (on_line(run.line(read)), on_line(missed.line));
    let same = missed
        .what
        .split_once('.')
        .map(|(_, member)| member)
        .is_some_and(|member| what.ends_with(member));
    let object = if missed.what == what || same {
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

    let start = missed
        .thread
        .and_then(|thread| run.start_by(thread, run.events[read].thread));
    let announced = missed
        .thread
        .and_then(|thread| announcement(run, thread, read));
    let advice = match (
        start.filter(|&start| !run.events[start].library && run.line(start) > 0),
        announced,
    ) {
        (Some(start), _) => {
            keys.push(Key::plain(start));
            format!(
                "Set up {what}{there} before starting {victim}{}.",
                on_line(run.line(start))
            )
        }
        (_, Some((told, seen))) if breaks => {
            keys.extend([Key::plain(told), Key::plain(seen)]);
            let (sign, line) = (run.what(told), run.line(told));
            match what.starts_with(sign) && run.is_data(told) {
                true => format!(
                    "Line {line} lets other threads see {sign} before it is ready. Build it in a local variable, and assign {sign} last."
                ),
                false => format!(
                    "Line {line} tells {victim} to go ahead, through {sign}, before {what} is ready. Run line {} first.",
                    missed.line
                ),
            }
        }
        _ => format!(
            "Make {victim} wait for it: {}.",
            wait_for(run, missed.thread, missed.line, read)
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
        pending: missed.pending(),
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

/// The change by `other` that let the reader go ahead, and the event in which the reader saw it.
fn announcement(run: &Run<'_>, other: ThreadIndex, read: usize) -> Option<(usize, usize)> {
    let waits = |&at: &usize| {
        let event = &run.events[at];
        !event.library
            && run.is_named(at)
            && (matches!(event.op, Op::Wake | Op::Take)
                || event.tested && run.reads(at) && run.line(at) != run.line(read))
    };
    run.recent(run.events[read].thread, read)
        .filter(waits)
        .find_map(|seen| {
            let told = run
                .last_change(seen)
                .filter(|&told| run.events[told].thread == other && run.concurrent(told, seen))?;
            (run.line(told) > 0).then_some((told, seen))
        })
}
