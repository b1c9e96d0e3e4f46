//! The races that only files have.
//!
//! Writing a file is two changes: `open` empties it, and the text arrives at the flush. So a reader can
//! find it *half written*, and an update is lost at the second change, which is far from the read.
//! A check that goes out of date has the same shape as it has for a variable, and only gets more advice.
//!
//! Two threads add one to the number in a file. If one reads while the other has it open for writing,
//! it reads nothing. If both read first, the second flush loses the first.

use photofinish_report::Pattern;
use photofinish_report::recording::{Call, Op};

use super::chain::Chain;
use super::comparison::Reordering;
use super::file_objects::closed_early;
use super::shapes::{Interruption, Kind};
use super::{interrupted, reordered};
use crate::diagnose::cause::{Cause, Race};
use crate::diagnose::diagnosis::{Clash, Diagnosis, Key, Note, Pair, Remark};
use crate::diagnose::prescribe::{exclude, region_between};
use crate::diagnose::remedy::{Alternative, Extent, Remedy};
use crate::diagnose::timeline::Timeline;

/// How many of a thread's earlier uses of a file are looked through. It keeps long runs linear.
const NEARBY: usize = 64;

pub fn diagnose(
    run: &Timeline<'_>,
    passing: Option<&Timeline<'_>>,
    chain: &Chain,
) -> Option<Diagnosis> {
    let on_files = (0..run.events.len()).filter(|&at| run.is_file(at) && chain.includes(run, at));
    let goes_otherwise = |&at: &usize| {
        let twin = passing.and_then(|it| Some(&it.events[run.twin_in(it, at)?]));
        twin.is_none_or(|twin| twin.value != run.events[at].value)
    };
    let refused = || {
        let mut statement = chain.statement.iter().copied();
        let failed = statement.rfind(|&at| run.is_file(at) && run.events[at].raised)?;
        failed_call(run, failed)
    };
    let half_written = || {
        let reads = on_files.clone().rev();
        let reads = reads.filter_map(|read| Some((emptied_before(run, read)?, read)));
        let (emptied, read) = reads.take(NEARBY).find(|(_, read)| goes_otherwise(read))?;
        Some(half_written(run, passing, emptied, read))
    };
    let lost = || {
        let is_habit = |lost: &Interruption| {
            let twin = passing.and_then(|it| Some((it, run.twin_in(it, lost.then)?)));
            twin.is_some_and(|(passing, twin)| lost_at(passing, twin).is_some())
        };
        let found = on_files.clone().filter_map(|at| lost_at(run, at));
        let mut found = found.take(NEARBY);
        let found = found.find(|it| !is_habit(it) || chain.is_direct(run, it.then))?;
        Some(Diagnosis {
            in_usual_run: is_habit(&found),
            ..lost_update(run, found)
        })
    };
    let made_meanwhile = || {
        let is_new = |found: &Interruption| {
            let twin = passing.and_then(|it| Some((it, run.twin_in(it, found.read)?)));
            twin.is_some_and(|(passing, twin)| !passing.is_absent(twin))
                || passing.is_none() && chain.is_direct(run, found.then)
        };
        let found = on_files.clone().filter_map(|at| made_meanwhile(run, at));
        let found = found.take(NEARBY).find(is_new)?;
        Some(interrupted::describe(run, found))
    };
    (made_meanwhile().or_else(refused))
        .or_else(half_written)
        .or_else(lost)
}

/// The writes with which the run loses an update of a file.
pub fn lost_updates<'a>(run: &'a Timeline<'_>) -> impl Iterator<Item = usize> + 'a {
    (0..run.events.len()).filter(|&at| lost_at(run, at).is_some())
}

/// Adds what a check on a file can be replaced with.
pub fn with_advice(run: &Timeline<'_>, mut found: Diagnosis) -> Diagnosis {
    let (Cause::Race(Race::CheckThenAct { check, act, .. }), Some(Remedy::Guard(exclusion))) =
        (&found.cause, &found.remedy)
    else {
        return found;
    };
    if run.is_file(*check) && run.is_file(*act) {
        let alternative = match run.call(*act) {
            Some(Call::MakeFolder) => Some(Alternative::AllowExisting),
            _ if run.is_absent(*check) => Some(Alternative::CreateExclusively),
            _ => run.events[*act].raised.then_some(Alternative::CatchAbsence),
        };
        if let Some(alternative) = alternative {
            found.remedy = Some(Remedy::GuardOr(exclusion.clone(), alternative));
        }
        found.remarks.retain(|it| *it != Remark::SeparatelyAtomic);
    }
    found
}

/// The thread's earlier uses of the same file, the latest first.
fn own_uses<'a>(run: &'a Timeline<'_>, at: usize) -> impl Iterator<Item = usize> + Clone + 'a {
    let uses = run.cell(at).map_or(&[][..], |cell| run.uses(cell));
    let earlier = uses[..uses.partition_point(|&other| other < at)].iter();
    let earlier = earlier.rev().take(NEARBY).copied();
    earlier.filter(move |&other| run.events[other].thread == run.events[at].thread)
}

/// The last change that the event could see, if another thread made it and might not have yet.
fn rival_change(run: &Timeline<'_>, at: usize) -> Option<usize> {
    (run.last_change(at)).filter(|&change| run.concurrent(change, at))
}

/// The thread opens a file that was not there when it looked, and that another has made since.
fn made_meanwhile(run: &Timeline<'_>, act: usize) -> Option<Interruption> {
    let opens = matches!(run.call(act), Some(Call::Open | Call::Truncate));
    let check = opens.then(|| own_uses(run, act).next())??;
    let found_none = run.calls(check, Call::Stat) && run.is_absent(check);
    let change = run
        .next_change(check)
        .filter(|&it| found_none && it < act)?;
    (run.concurrent(check, change) && run.concurrent(change, act)).then_some(Interruption {
        kind: Kind::CheckThenAct,
        read: check,
        change,
        then: act,
    })
}

/// A call fails because of what another thread has just done to its file.
fn failed_call(run: &Timeline<'_>, failed: usize) -> Option<Diagnosis> {
    let before = run.recent(run.events[failed].thread, failed).next();
    if let Some(read) = before.filter(|&at| run.calls(at, Call::Lookup)) {
        let change = rival_change(run, read)?;
        return Some(reordered::describe(
            run,
            Reordering::Late { read, change },
            true,
        ));
    }
    let change = rival_change(run, failed)?;
    if run.calls(change, Call::CloseFile) {
        return Some(closed_early(run, change, failed));
    }
    let folder = |at: usize| run.place_of(at).map(|place| place.object);
    let listing = || {
        let mut own = run.between(run.events[failed].thread, 0, change).iter();
        own.rfind(|&&at| run.calls(at, Call::ListFolder) && folder(at) == folder(failed))
    };
    let mut own = own_uses(run, failed).filter(|&at| at < change);
    let check = match own.clone().next() {
        Some(write) if run.changes(write) && run.is_absent(failed) => {
            let began = own.find(|&at| empties(run, at)).unwrap_or(write);
            return Some(taken_away(run, began, change, failed));
        }
        _ => own.find(|&at| run.calls(at, Call::Stat)),
    };
    let interruption = Interruption {
        kind: Kind::CheckThenAct,
        read: check.or_else(|| listing().copied())?,
        change,
        then: failed,
    };
    Some(interrupted::describe(run, interruption))
}

fn taken_away(run: &Timeline<'_>, write: usize, change: usize, used: usize) -> Diagnosis {
    let exclusion = exclude(run, write, used, &[change], Extent::WriteToLastUse);
    let theirs = own_uses(run, change).find(|&at| empties(run, at));
    let mut keys = vec![Key::citing(used, Note::SeesChange, change)];
    keys.extend([write, change].into_iter().chain(theirs).map(Key::plain));
    Diagnosis {
        place: run.events[used].place,
        remedy: Some(match theirs {
            Some(_) => Remedy::GuardOr(exclusion, Alternative::OwnFilePerThread),
            None => Remedy::Guard(exclusion),
        }),
        keys,
        pair: Some(Pair::new(used, Clash::SeesEffect, change, used)),
        ..Diagnosis::of(Cause::Race(Race::TakenAway {
            write,
            change,
            used,
        }))
    }
}

fn empties(run: &Timeline<'_>, at: usize) -> bool {
    matches!(run.call(at), Some(Call::Create | Call::Truncate)) && run.changes(at)
}

/// The other thread's `open` that left nothing for this read to find.
fn emptied_before(run: &Timeline<'_>, read: usize) -> Option<usize> {
    let change = run
        .calls(read, Call::ReadFile)
        .then(|| rival_change(run, read))??;
    (empties(run, change) && run.is_blank(change)).then_some(change)
}

/// The release or the signal with which the writer let the reader go ahead.
fn signal_between(run: &Timeline<'_>, emptied: usize, read: usize) -> Option<usize> {
    let (writer, reader) = (run.events[emptied].thread, run.events[read].thread);
    let both_hold = |lock| {
        let holds = |thread, at| run.locks.held(thread, at).any(|it| Some(it.lock) == lock);
        holds(writer, emptied) && holds(reader, read)
    };
    let is_awaited = |signal: usize| {
        let mut theirs = run.between(reader, signal, read).iter();
        theirs
            .any(|&at| matches!(run.events[at].op, Op::Wake | Op::Take) && run.overlap(at, signal))
    };
    let own = run.between(writer, emptied, read).iter().take(NEARBY);
    own.copied().find(|&at| match run.events[at].op {
        Op::Release => both_hold(run.events[at].place),
        Op::Signal => is_awaited(at),
        _ => false,
    })
}

fn half_written(
    run: &Timeline<'_>,
    passing: Option<&Timeline<'_>>,
    emptied: usize,
    read: usize,
) -> Diagnosis {
    let filling = |run: &Timeline<'_>, emptied: usize| {
        let own = run.between(run.events[emptied].thread, emptied + 1, usize::MAX);
        (own.iter().copied()).find(|&at| run.overlap(at, emptied) && run.changes(at))
    };
    let filled = filling(run, emptied);
    let site = filled.map(|at| run.site(at)).or_else(|| {
        let passing = passing?;
        Some(passing.site(filling(passing, run.twin_in(passing, emptied)?)?))
    });
    let opened = run.site(emptied);
    let update = region_between(run, opened, site.filter(|it| it.line > 0).unwrap_or(opened));
    // A thread that goes on to write the file must keep the lock until it has.
    let updates = own_uses(run, emptied).find(|&at| run.calls(at, Call::ReadFile));
    let remedy = match updates.filter(|&at| run.line(at) == run.line(read)) {
        Some(theirs) => Remedy::Guard(exclude(run, theirs, emptied, &[read], Extent::ReadToClose)),
        None => Remedy::GuardOr(
            exclude(run, read, read, &[emptied], Extent::ReadsAndUpdate(update)),
            Alternative::ReplaceWholeFile,
        ),
    };
    let signal = signal_between(run, emptied, read);
    let remedy = signal.map_or(remedy, |signal| Remedy::CloseFirst {
        file: run.path(read),
        signal: run.path(signal),
        signalled: (run.events[signal].op == Op::Signal).then(|| run.site(signal)),
    });
    let mut keys = vec![Key::citing(read, Note::StillEmpty, emptied)];
    keys.extend(
        filled
            .into_iter()
            .chain([emptied])
            .chain(signal)
            .map(Key::plain),
    );
    Diagnosis {
        pattern: Some(Pattern::TornRead),
        place: run.events[read].place,
        remedy: Some(remedy),
        keys,
        pair: Some(Pair::new(read, Clash::SeesPart, emptied, read)),
        ..Diagnosis::of(Cause::Race(Race::HalfWritten { emptied, read }))
    }
}

fn fills(run: &Timeline<'_>, at: usize) -> bool {
    matches!(run.call(at), Some(Call::WriteFile | Call::MoveIn)) && run.changes(at)
}

/// Other threads' new contents between two events on a file.
fn fillings_between(run: &Timeline<'_>, read: usize, write: usize) -> Vec<usize> {
    let uses = run.cell(write).map_or(&[][..], |cell| run.uses(cell));
    let later = uses[uses.partition_point(|&at| at <= read)..]
        .iter()
        .copied();
    let is_rivals = |&at: &usize| {
        (fills(run, at) || run.calls(at, Call::AppendFile))
            && run.concurrent(read, at)
            && run.concurrent(at, write)
    };
    later
        .take_while(|&at| at < write)
        .filter(is_rivals)
        .collect()
}

/// The thread writes the file anew, and another has changed it since this one read it.
fn lost_at(run: &Timeline<'_>, write: usize) -> Option<Interruption> {
    let is_last_look = |&at: &usize| run.calls(at, Call::ReadFile) || fills(run, at);
    let last = fills(run, write).then(|| own_uses(run, write).find(is_last_look))??;
    let read = Some(last).filter(|&at| run.reads(at))?;
    Some(Interruption {
        kind: Kind::LostUpdate,
        read,
        change: fillings_between(run, read, write).pop()?,
        then: write,
    })
}

fn lost_update(run: &Timeline<'_>, found: Interruption) -> Diagnosis {
    let (read, change, write) = (found.read, found.change, found.then);
    let theirs = own_uses(run, change).find(|&at| run.calls(at, Call::ReadFile));
    let same_read = theirs.filter(|&at| run.last_change(at) == run.last_change(read));
    let rivals: Vec<usize> = [change].into_iter().chain(theirs).collect();
    let mut keys = vec![Key::citing(write, Note::Overwrites, change)];
    keys.extend([read, change].into_iter().chain(same_read).map(Key::plain));
    let exclusion = exclude(run, read, write, &rivals, Extent::ReadToClose);
    Diagnosis {
        pattern: Some(Pattern::LostUpdate),
        place: run.events[write].place,
        remedy: Some(Remedy::Guard(exclusion)),
        keys,
        pair: Some(Pair::new(write, Clash::Overwrites, change, write)),
        ..Diagnosis::of(Cause::Race(Race::LostUpdate {
            read,
            change,
            write,
            lost: fillings_between(run, read, write),
            both_read: same_read.is_some(),
        }))
    }
}
