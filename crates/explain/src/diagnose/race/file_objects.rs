//! The races of threads that share one file object.

use photofinish_report::Pattern;
use photofinish_report::recording::Call;
use photofinish_report::source::StatementKind;

use crate::diagnose::cause::{Cause, Race};
use crate::diagnose::diagnosis::{Clash, Diagnosis, Key, Note, Pair};
use crate::diagnose::prescribe::exclude;
use crate::diagnose::remedy::{Alternative, Extent, Remedy};
use crate::diagnose::timeline::Timeline;

/// How many interruptions are looked for in the passing run, and how far apart their ends may be.
const MOST_JUDGED: usize = 64;

pub fn closed_early(run: &Timeline<'_>, close: usize, used: usize) -> Diagnosis {
    Diagnosis {
        pattern: Some(Pattern::OrderViolation),
        place: run.events[used].place,
        remedy: Some(Remedy::KeepOpen {
            user: run.events[used].thread,
            close: run.site(close),
            is_with: run.starts(run.line(close), StatementKind::With),
        }),
        keys: vec![
            Key::plain(close),
            Key::citing(used, Note::SeesChange, close),
        ],
        pair: Some(Pair::new(used, Clash::SeesEffect, close, used)),
        ..Diagnosis::of(Cause::Race(Race::ClosedEarly { close, used }))
    }
}

/// Another thread used the object after a seek, a read or half a line, and not so in the passing run.
pub fn shared(run: &Timeline<'_>, passing: &Timeline<'_>) -> Option<Diagnosis> {
    let is_unfinished = |&at: &usize| match run.call(at) {
        Some(Call::BufferPart | Call::Seek) => true,
        // Threads may well take turns at reading, under a lock.
        Some(Call::ReadAhead) => !run.is_locked(at),
        _ => false,
    };
    let firsts = (0..run.events.len())
        .filter(|&at| run.contended(at))
        .filter(is_unfinished);
    let (first, change, second) = firsts
        .filter_map(|first| interruption(run, first))
        .take(MOST_JUDGED)
        .find(|&(first, ..)| {
            let twin = run.twin_in(passing, first);
            twin.is_none_or(|twin| interruption(passing, twin).is_none())
        })?;
    let alternative = match run.calls(first, Call::BufferPart) {
        true => Alternative::WriteWholeLines,
        false => Alternative::OpenInEachThread,
    };
    let exclusion = exclude(run, first, second, &[change], Extent::Use);
    Some(Diagnosis {
        place: run.events[first].place,
        remedy: Some(Remedy::GuardOr(exclusion, alternative)),
        keys: vec![
            Key::plain(first),
            Key::citing(change, Note::ComesBetween, first),
            Key::plain(second),
        ],
        pair: Some(Pair::new(second, Clash::SeesEffect, change, second)),
        ..Diagnosis::of(Cause::Race(Race::SharedFileObject {
            first,
            change,
            second,
        }))
    })
}

/// The event, the other thread's use that follows it, and its own thread's next.
fn interruption(run: &Timeline<'_>, first: usize) -> Option<(usize, usize, usize)> {
    let change = run
        .next_change(first)
        .filter(|&it| run.concurrent(first, it))?;
    let later = std::iter::successors(Some(change), |&at| run.next_change(at));
    let is_own = |&at: &usize| run.events[at].thread == run.events[first].thread;
    let second = later.take(MOST_JUDGED).find(is_own)?;
    (!run.calls(second, Call::CloseFile)).then_some((first, change, second))
}
