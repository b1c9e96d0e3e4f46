//! The diagnosis of a read that came before the change that it should have seen.

use photofinish_report::Pattern;
use photofinish_report::recording::{Op, Part, Path, ThreadIndex};

use super::comparison::Missed;
use super::made_twice::made_twice;
use crate::diagnose::cause::{Cause, Race, Unready};
use crate::diagnose::diagnosis::{Clash, Diagnosis, Key, Note, Pair};
use crate::diagnose::prescribe::{exclude, precede, region_between};
use crate::diagnose::remedy::{Extent, Motive, Remedy};
use crate::diagnose::timeline::Timeline;

pub fn describe(run: &Timeline<'_>, read: usize, missed: &Missed, breaks: bool) -> Diagnosis {
    let special =
        both_missed(run, read, missed).or_else(|| replaced(run, read, missed).filter(|_| breaks));
    let special = special.or_else(|| mid_update(run, read, missed));
    special.unwrap_or_else(|| too_early(run, read, missed, breaks))
}

/// The other thread had made the same lookup, and was still making the value.
fn both_missed(run: &Timeline<'_>, read: usize, missed: &Missed) -> Option<Diagnosis> {
    let same = |&at: &usize| {
        run.events[at].span == run.events[read].span && run.overlap(at, read) && run.reads(at)
    };
    let theirs = run
        .recent(missed.author.here()?, missed.at.unwrap_or(read))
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
    (makes && run.is_absent(read) && run.is_absent(theirs))
        .then(|| made_twice(run, [theirs, read], &stores, missed.site))
}

/// The victim acted on an object just before the other thread put a new one in its place.
fn replaced(run: &Timeline<'_>, read: usize, missed: &Missed) -> Option<Diagnosis> {
    let change = missed
        .at
        .filter(|_| missed.assigns && !run.is_blank(read))?;
    let object = run.path(read);
    let after = run
        .between(run.events[read].thread, read + 1, usize::MAX)
        .iter()
        .copied();
    let act = after
        .take_while(|&at| run.line(at) == run.line(read))
        .find(|&at| run.changes(at) && run.path(at).is_attribute_of(&object))?;
    Some(Diagnosis {
        pattern: Some(Pattern::StaleRead),
        place: run.events[read].place,
        remedy: Some(Remedy::FlagAndGuard {
            exclusion: exclude(run, read, act, &[change], Extent::ReadToLastUse),
            replaced: missed.site,
        }),
        keys: vec![
            Key::plain(read),
            Key::plain(act),
            Key::citing(change, Note::Untouched, act),
        ],
        pair: Some(Pair::new(change, Clash::ReplacesRead, read, read)),
        ..Diagnosis::of(Cause::Race(Race::Replaced { read, change }))
    })
}

/// The other thread had begun its update, and the read saw that much of it.
fn mid_update(run: &Timeline<'_>, read: usize, missed: &Missed) -> Option<Diagnosis> {
    let author = missed.author.here()?;
    let seen = (run.last_change(read))
        .filter(|&at| run.events[at].thread == author && run.concurrent(at, read))?;
    let update = region_between(run, run.site(seen), missed.site);
    let follows = run.line(seen) < missed.site.line && update.statements.is_some();
    // With no lock to show that the two belong together, they may be stages of a job to wait for.
    let is_one = run.locks_out(seen, read)
        || missed.assigns
            && !run.is_blank(read)
            && run.start_by(run.events[read].thread, author).is_none()
            && !run.is_locked(read);
    (follows && is_one).then_some(())?;
    let extent = Extent::ReadsAndUpdate(update);
    let mut keys = vec![Key::plain(seen), Key::citing(read, Note::NewHalf, seen)];
    keys.extend(missed.at.map(Key::plain));
    let mut exclusion = exclude(run, read, read, &[seen], extent);
    exclusion.elsewhere.clear();
    Some(Diagnosis {
        pattern: Some(Pattern::TornRead),
        place: run.events[read].place,
        remedy: Some(Remedy::Guard(exclusion)),
        keys,
        pending: missed.pending(),
        pair: Some(Pair::new(read, Clash::SeesPart, seen, read)),
        ..Diagnosis::of(Cause::Race(Race::MidUpdate {
            read,
            seen,
            rest: missed.site.line,
        }))
    })
}

fn too_early(run: &Timeline<'_>, read: usize, missed: &Missed, breaks: bool) -> Diagnosis {
    let (victim, author) = (run.events[read].thread, missed.author.here());
    let (place, set_up) = (run.path(read), missed.site);
    let unready = Unready {
        author: missed.author,
        line: set_up.line,
        other_place: (!may_be_same(&missed.path, &place)).then(|| missed.path.clone()),
        sets_up: missed.assigns && run.is_blank(read),
        makes: run.is_file(read) && run.is_absent(read),
    };
    let mut keys = vec![Key::noted(read, Note::TooEarly(unready.clone()))];
    keys.extend(missed.at.map(Key::plain));

    let start = author
        .and_then(|author| run.start_by(author, victim))
        .filter(|&start| !run.events[start].library && run.line(start) > 0);
    let remedy = match (
        start,
        author.and_then(|author| announcement(run, author, read)),
    ) {
        (Some(start), _) => {
            keys.push(Key::plain(start));
            Remedy::SetUpBeforeStart {
                place,
                set_up,
                thread: victim,
                start: run.site(start),
            }
        }
        (_, Some((told, seen))) if breaks => {
            keys.extend([Key::plain(told), Key::plain(seen)]);
            let (signal, signalled) = (run.path(told), run.site(told));
            match place.beyond(&signal).is_some() && run.is_data(told) {
                true => Remedy::PublishLast {
                    place: signal,
                    published: signalled,
                },
                false => Remedy::SetUpBeforeSignal {
                    place,
                    set_up,
                    signal,
                    signalled,
                    waiter: victim,
                },
            }
        }
        _ => Remedy::Order(precede(run, author, set_up, read), Motive::Unready),
    };
    Diagnosis {
        pattern: (breaks || run.is_blank(read)).then_some(Pattern::OrderViolation),
        place: run.events[read].place,
        remedy: Some(remedy),
        keys,
        pending: missed.pending(),
        pair: missed
            .at
            .map(|change| Pair::new(change, Clash::ComesTooLate, read, read)),
        ..Diagnosis::of(Cause::Race(Race::TooEarly { read, unready }))
    }
}

/// The passing run may know the object that has the attribute by another name.
fn may_be_same(changed: &Path, read: &Path) -> bool {
    let same_member = |member: &[Part]| read.parts.ends_with(member);
    changed == read || changed.member().is_some_and(same_member)
}

/// The change by `other` that let the reader go ahead, and the event in which the reader saw it.
fn announcement(run: &Timeline<'_>, other: ThreadIndex, read: usize) -> Option<(usize, usize)> {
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
