//! The diagnosis of a read or a change that came on the wrong side of another thread's change.

use photofinish_report::Pattern;
use photofinish_report::recording::Call;
use photofinish_report::source::StatementKind;

use super::comparison::{Missed, Reordering};
use super::early;
use crate::diagnose::cause::{Cause, Race};
use crate::diagnose::diagnosis::{Clash, Diagnosis, Key, Note, Pair};
use crate::diagnose::prescribe::{exclude, isolate, precede, region, region_between};
use crate::diagnose::remedy::{Alternative, Exclusion, Extent, Motive, Remedy};
use crate::diagnose::timeline::Timeline;

pub fn describe(run: &Timeline<'_>, found: Reordering, breaks: bool) -> Diagnosis {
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

fn torn(run: &Timeline<'_>, old: usize, missed: &Missed, new: usize, seen: usize) -> Diagnosis {
    let (writer, line) = (run.events[seen].thread, missed.site.line);
    let mut keys = vec![
        Key::plain(seen),
        Key::citing(new, Note::NewHalf, seen),
        Key::noted(old, Note::OldHalf { writer, line }),
    ];
    keys.extend(missed.at.map(Key::plain));
    let update = match missed.at {
        Some(rest) => region(run, seen.min(rest), seen.max(rest)),
        None => region_between(run, run.site(seen), missed.site),
    };
    let rivals: Vec<usize> = [seen].into_iter().chain(missed.at).collect();
    let (first, last, extent) = (old.min(new), old.max(new), Extent::ReadsAndUpdate(update));
    let exclusion = match run.is_locked(first) || run.is_locked(seen) {
        true => exclude(run, first, last, &rivals, extent),
        false => Exclusion {
            region: region(run, first, last),
            ..isolate(run, old, &[], extent)
        },
    };
    Diagnosis {
        pattern: Some(Pattern::TornRead),
        place: run.events[old].place,
        remedy: Some(Remedy::Guard(exclusion)),
        keys,
        pending: missed.pending(),
        pair: Some(Pair::new(new, Clash::SeesPart, seen, new)),
        ..Diagnosis::of(Cause::Race(Race::Torn { old, new, seen }))
    }
}

fn late(run: &Timeline<'_>, read: usize, change: usize) -> Diagnosis {
    let taken_down = run.call(change).is_some_and(Call::takes_down)
        || run.is_absent(read)
        || run.events[change].value.is_some() && run.is_blank(change);
    let (reader, changer) = (run.events[read].thread, run.events[change].thread);
    let own = run.recent(reader, read).find(|&at| run.overlap(at, read));
    let own = own.filter(|&at| run.changes(at) && run.exposed(at));
    let by_loop = run.starts(run.line(change), StatementKind::For);
    let wrong_order = Some(Pattern::OrderViolation);
    let (pattern, race, remedy) = match own {
        Some(write) => (
            None,
            Race::Overwritten {
                write,
                change,
                read,
            },
            keep_own_write(run, write, change, read),
        ),
        None if by_loop && run.start_by(changer, reader).is_some() => (
            None,
            Race::SharedLoopVariable { read, change },
            Remedy::BindLoopVariable {
                variable: run.path(read),
                read: run.site(read),
                assigned: run.site(change),
                flavour: run.flavour(reader),
            },
        ),
        None if run.locks_out(change, read) && !taken_down => (
            None,
            Race::TooLate { read, change },
            Remedy::Guard(exclude(run, read, read, &[change], Extent::Use)),
        ),
        None if !taken_down && run.start_by(reader, changer).is_some() => (
            wrong_order,
            Race::Unawaited { read, change },
            Remedy::Order(
                precede(run, Some(changer), run.site(change), read),
                Motive::Unawaited(changer),
            ),
        ),
        None => (
            wrong_order.filter(|_| taken_down),
            Race::TooLate { read, change },
            Remedy::Order(
                precede(run, Some(reader), run.site(read), change),
                Motive::MayComeFirst(reader),
            ),
        ),
    };
    let mut keys = vec![
        Key::plain(change),
        Key::citing(read, Note::SeesChange, change),
    ];
    keys.extend(own.map(Key::plain));
    Diagnosis {
        pattern,
        place: run.events[read].place,
        remedy: Some(remedy),
        keys,
        pair: Some(Pair::new(read, Clash::SeesEffect, change, read)),
        ..Diagnosis::of(Cause::Race(race))
    }
}

fn keep_own_write(run: &Timeline<'_>, write: usize, change: usize, read: usize) -> Remedy {
    let mut exclusion = exclude(run, write, read, &[change], Extent::WriteToRead);
    let mut just_before = run.recent(run.events[write].thread, write).take(3);
    // A write that builds on nothing shared may not have been meant for other threads at all.
    if run.call(write).is_none() && !just_before.any(|at| run.overlap(at, write)) {
        exclusion.place = run.path(read);
        return Remedy::GuardOr(exclusion, Alternative::OwnCopyPerThread);
    }
    Remedy::Guard(exclusion)
}

fn swapped(run: &Timeline<'_>, first: usize, second: usize) -> Diagnosis {
    let precedence = precede(
        run,
        Some(run.events[second].thread),
        run.site(second),
        first,
    );
    Diagnosis {
        place: run.events[second].place,
        remedy: Some(Remedy::Order(precedence, Motive::OrderMayMatter)),
        keys: vec![
            Key::plain(first),
            Key::citing(second, Note::CouldPrecede, first),
        ],
        pair: Some(Pair::new(second, Clash::Follows, first, second)),
        ..Diagnosis::of(Cause::Race(Race::Swapped { first, second }))
    }
}
